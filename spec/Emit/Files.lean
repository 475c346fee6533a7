namespace Emit

/-- Leaves a file that is up to date alone, so that nothing is rebuilt for it. -/
def writeIfChanged (path : System.FilePath) (text : String) : IO Unit := do
  if (← path.pathExists) && (← (IO.FS.readFile path).toBaseIO).toOption == some text then return
  path.parent.forM IO.FS.createDirAll
  IO.FS.writeFile path text

end Emit

# These do not install a CMake package on every system.
foreach(library blst gmp secp256k1)
  if(NOT TARGET ${library}::${library})
    find_path(${library}_INCLUDE_DIR ${library}.h REQUIRED)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    add_library(${library}::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(${library}::${library} PROPERTIES
      IMPORTED_LOCATION ${${library}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
  endif()
endforeach()

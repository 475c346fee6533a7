add_executable(choose-sequences EXCLUDE_FROM_ALL choose.cpp)
target_link_libraries(choose-sequences PRIVATE assay_chain)

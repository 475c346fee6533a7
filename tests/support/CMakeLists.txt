find_package(Threads REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)

# That header is slow to compile, so all tests share one unoptimised copy.
add_library(assay_http_server STATIC EXCLUDE_FROM_ALL http_server.cpp)
target_include_directories(assay_http_server SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_compile_options(assay_http_server PRIVATE -O0)
target_link_libraries(assay_http_server PRIVATE Threads::Threads)

usher_add_library(server usher_admission usher_certs PRIVATE Boost::headers OpenSSL::SSL)
# Asio's coroutine frames use aligned_alloc and free. GCC reports a mismatch when it inlines only the deallocation.
target_compile_options(usher_server PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)

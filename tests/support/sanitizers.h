#pragma once

namespace usher::test {

// Whether this is an ASan or TSan build. These sanitizers multiply memory usage and require /proc.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace usher::test

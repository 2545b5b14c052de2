#pragma once

namespace usher {

__extension__ using Int128 = __int128;

}  // namespace usher

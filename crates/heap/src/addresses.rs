//! The fixed map of the address space. Only the parts in use are mapped.
//!
//! | From | What |
//! |---|---|
//! | 0x7000_0000 | card table |
//! | 2 GiB | metaspace |
//! | 4 GiB | old space, growing upwards |
//! | 32 GiB - 128 MiB | nursery: eden, then two survivor spaces |
//! | 32 GiB | the collector's tables |

pub(crate) const KIB: usize = 1 << 10;
pub(crate) const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;

/// The card of address `a` is the byte at `CARD_TABLE + (a >> CARD_SHIFT)`.
pub const CARD_TABLE: usize = 0x7000_0000;
/// A card covers 512 bytes.
pub const CARD_SHIFT: u32 = 9;
pub(crate) const CARD_SIZE: usize = 1 << CARD_SHIFT;

/// Where the metaspace starts. It ends at [`OLD_BASE`].
pub const METASPACE_BASE: usize = 2 * GIB;
/// Where the old space starts, whatever the heap's size.
pub const OLD_BASE: usize = 4 * GIB;
/// The largest heap that 32-bit references reach. A larger maximum is lowered to it.
pub const LARGEST_HEAP: usize = EDEN_BASE - OLD_BASE;

pub(crate) const LARGEST_EDEN: usize = 64 * MIB;
pub(crate) const EDEN_BASE: usize = HEAP_END - 2 * LARGEST_EDEN;
pub(crate) const SURVIVOR_SPAN: usize = LARGEST_EDEN / 2;
pub(crate) const SURVIVOR_BASES: [usize; 2] = [HEAP_END - 2 * SURVIVOR_SPAN, HEAP_END - SURVIVOR_SPAN];
pub(crate) const HEAP_END: usize = 32 * GIB;

pub(crate) const MARK_BITMAP: usize = 32 * GIB;
pub(crate) const FORWARDING_TABLE: usize = 33 * GIB;
pub(crate) const OBJECT_STARTS: usize = 34 * GIB;

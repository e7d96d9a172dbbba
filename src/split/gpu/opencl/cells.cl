// The cell search, in OpenCL C 1.2. A work-group takes one cell at a time, and keeps its table in local memory.
//
//   for each cell, for the heavy colour and then the light one, a slice at a time:
//       list its parts, which are its placements on the odd columns
//       complete each on the even columns in every way:
//           heavy: table[its even columns] += 1, and at the end weigh the table
//           light: value += table[the even columns that it leaves]
//
// The host compiles this for one class of one board, so that every loop over rows unrolls. It defines:
//   N                  the size of the board
//   EVEN_IS_HEAVY      whether the even squares have more queens
//   HEAVY_X, HEAVY_Y   the heavy colour's rows on odd and on even columns; LIGHT_X and LIGHT_Y likewise. Each is 2 or more
//   THREADS            the size of a work-group
//   ROOM               the parts that make a slice
//
// No barrier stands under an `if`, even one that a whole group takes alike: PoCL 3.1 miscompiles that. A group with
// nothing to do goes through the same steps with no parts.

#define INLINE static inline __attribute__((always_inline))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define MAX_X GREATER(HEAVY_X, LIGHT_X)
#define MAX_Y GREATER(HEAVY_Y, LIGHT_Y)

#define ODD_WIDTH (N / 2)
#define EVEN_WIDTH (N - N / 2)
#define ODD_COLUMNS ((1u << ODD_WIDTH) - 1)
#define EVEN_COLUMNS ((1u << EVEN_WIDTH) - 1)

// The table has a 16-bit entry for each set of even columns that the heavy colour may take. Their number implies the
// lowest, so four masks share a word. Leaving out the words at both ends that no set reaches makes the largest table
// fit in 32 KiB together with `Group`.
#define FIRST_WORD (((1 << HEAVY_Y) - 1) >> 2)
#define WORDS (((((1 << HEAVY_Y) - 1) << (EVEN_WIDTH - HEAVY_Y)) >> 2) + 1 - FIRST_WORD)

// A thread adds up to six parts before it sees that a slice is full.
#define SCRATCH (ROOM + 6 * THREADS)

// A slice is cut into this many items a thread, so that the threads end together. An item with few placements is not
// cut further, since each costs a pass. Their number is guessed as if diagonals took half of each row.
#define ITEMS_PER_THREAD 32
#define SMALL_ITEM 128

// How many of a pass's rounds each row steps in: one hexadecimal digit a row, with the last row lowest. The rows above
// those step once. These kept a warp's lanes fullest in a simulation of N = 27, and have not been tuned on a card.
#define ROUNDS 8
#define HEAVY_RATES 0x124688ul
#define LIGHT_RATES 0x1368ul

// A cell, and what it comes to. `Job` in job.rs has the same layout, and describes the fields.
typedef struct {
    uchar rows[32];
    uint heavy_columns, rank, halved, state;
    ulong value;
} Job;

enum { WAITING, COUNTED, OVERFLOWED, MISCOUNTED };

// What the groups of a launch share.
typedef struct {
    uint drawn, spent;
} Counters;

// What the threads of a group share, beside the table.
typedef struct {
    uint job;
    uint next_prefix, parts, next_item;
    // Placements that were tallied, less those that the table holds.
    uint lost;
    // The weighted entries, joined by OR.
    uint entries;
    // The cell's value in two pieces, since atomics have 32 bits.
    uint low, high;
} Group;

#define LOW_BITS 20

// ---- Ranks, as docs/plan-split.md defines them. A pair is packed with its first number in the top half.

// By a table of digits. LLVM turns the usual shifts and masks into an instruction that some back ends lack.
INLINE uint reverse(uint mask, int width) {
    uint reversed = 0;
    for (int shift = 0; shift < 16; shift += 4) {
        reversed = reversed << 4 | ((uint)(0xf7b3d591e6a2c480ul >> (4 * (mask >> shift & 15))) & 15);
    }
    return reversed >> (16 - width);
}

INLINE uint rank_of(uint odd, uint even) {
    const uint mirrored = reverse(even, EVEN_WIDTH);
#if N % 2
    return min(odd << 16 | even, reverse(odd, ODD_WIDTH) << 16 | mirrored);
#else
    const uint u = min(odd, odd ^ ODD_COLUMNS), v = min(mirrored, mirrored ^ EVEN_COLUMNS);
    return min(u << 16 | v, v << 16 | u);
#endif
}

// ---- Parts: the placements of a colour's rows on the odd columns, as their rising and their falling diagonals.

INLINE uint lowest_bit(uint mask) { return mask & (0u - mask); }

INLINE uint2 diagonals_of(uint row, uint column_bit) {
    return (uint2)(column_bit << ((row + 1) / 2), column_bit << ((N - row) / 2));
}

// Adds the parts that begin with a prefix: a numbered choice of columns for all rows but the last three. Returns
// whether the slice has room for more.
INLINE bool add_parts(const int x, __global const uchar *rows, uint columns, uint prefix, __global uint2 *parts,
                      __local Group *group) {
    const int head = x > 3 ? x - 3 : 0;
    uint2 taken = (uint2)(0u);
#pragma unroll
    for (int i = 0; i < MAX_X - 3; i++) {
        if (i < head) {
            uint choices = columns;
            for (uint skip = prefix % (uint)(x - i); skip > 0; skip--) choices &= choices - 1;
            prefix /= (uint)(x - i);
            columns ^= lowest_bit(choices);
            taken |= diagonals_of(rows[i], lowest_bit(choices));
        }
    }
    // Queens that attack each other share a diagonal, and so cover too few.
    if (popcount(taken.x) + popcount(taken.y) != 2u * head) return true;

    uint row[3], bit[3];
#pragma unroll
    for (int i = 0; i < 3; i++) {
        row[i] = rows[head + i];
        bit[i] = lowest_bit(columns);
        columns ^= bit[i];
    }
    bool has_room = true;
#pragma unroll
    for (int order = 0; order < 6; order++) {
        const int third = order % 3, first = (third + 1 + order / 3) % 3, second = 3 - first - third;
        // With only two rows, the third column is an empty mask, and the third row is not this part's.
        if (x > 2 || third == 2) {
            const uint2 part = taken | diagonals_of(row[0], bit[first]) | diagonals_of(row[1], bit[second]) |
                               diagonals_of(row[2], bit[third]);
            if (popcount(part.x) + popcount(part.y) == 2u * x) {
                const uint place = atomic_inc(&group->parts);
                parts[place] = part;
                has_room = place < ROOM;
            }
        }
    }
    return has_room;
}

// ---- The search of a colour's rows on the even columns.

// Every `1 << bits`th column, from column `offset`.
INLINE uint stripe(uint bits, uint offset) {
    const uint comb = bits == 0 ? 0xffff : bits == 1 ? 0x5555 : bits == 2 ? 0x1111 : bits == 3 ? 0x0101 : 1;
    return comb << (offset & ((1u << bits) - 1));
}

// Whether a row steps in this round. Its steps are spread evenly, and out of phase with those of its neighbours.
INLINE bool steps(const bool is_heavy, int rows_below, int round) {
    const int digit = (int)((is_heavy ? HEAVY_RATES : LIGHT_RATES) >> (4 * (rows_below & 15))) & 15;
    const int rate = GREATER(digit, 1);
    return (round * rate + MAX_Y - rows_below) % ROUNDS + rate >= ROUNDS;
}

// Completes a slice of parts in every way. The heavy colour tallies its placements in the table, and returns their
// number. The light colour returns the sum of the entries that its placements meet.
//
// A stack would send the threads of a warp down different paths. Here each row holds one node in registers, and hands
// a child to the next row whenever that has run empty. That is written with selects, which compilers do not make of an
// `if` by themselves. Within a pass, threads part ways only to draw an item and to tally a placement.
INLINE ulong complete(const bool is_heavy, __global const uchar *rows, __global const uint2 *parts, uint part_count,
                      __local uint *table, __local Group *group, uint *spent) {
    const int y = is_heavy ? HEAVY_Y : LIGHT_Y;

    // An item is a part with a stripe of columns for each of the first two rows.
    uint placements = 1, cut = 0;
    for (int i = 0; i < y; i++) placements = placements * (EVEN_WIDTH - i) / 2;
    while (cut < 7 && (part_count << cut) < ITEMS_PER_THREAD * THREADS && (placements >> cut) > SMALL_ITEM) cut++;
    const uint items = part_count << cut, first_cut = min(cut, 4u);

    // A node's diagonals are rotated so that bit i is the one through the ith even column of its row. Its columns
    // include those beyond the board.
    uint open[MAX_Y], columns[MAX_Y], rising[MAX_Y], falling[MAX_Y], turn[MAX_Y];
#pragma unroll
    for (int i = 0; i < MAX_Y; i++) {
        open[i] = rising[i] = falling[i] = 0;
        columns[i] = ~EVEN_COLUMNS;
        turn[i] = i + 1 < y ? (rows[i + 1] / 2u - rows[i] / 2u) & 31 : 0;
    }
    const uint top = rows[0];

    ulong sum = 0;
    uint second_stripe = 0, pending;
    bool may_draw = true;
    do {
        // 1. An empty first row draws an item.
        if (may_draw && open[0] == 0) {
            const uint item = atomic_inc(&group->next_item);
            may_draw = item < items;
            if (may_draw) {
                const uint2 part = parts[item >> cut];
                rising[0] = rotate(part.x, 32 - top / 2);
                falling[0] = rotate(part.y, 32 - (N - 1 - top) / 2);
                open[0] = ~(columns[0] | rising[0] | falling[0]) & stripe(first_cut, item);
                second_stripe = stripe(cut - first_cut, item >> first_cut);
            }
        }

        // 2. Each row steps in its share of the rounds.
        uint found = 0;
#pragma unroll
        for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
            for (int i = MAX_Y - 1; i >= 0; i--) {
                if (i < y && steps(is_heavy, y - 1 - i, round)) {
                    const int next = i + 1 < MAX_Y ? i + 1 : i;
                    const uint queen = lowest_bit(open[i]), taken = columns[i] + queen;
                    if (i < y - 1) {
                        // With no queen to hand on, an empty row gets a node with no open column.
                        const bool is_empty = open[next] == 0;
                        const uint up = rotate(rising[i] + queen, 32 - turn[i]);
                        const uint down = rotate(falling[i] + queen, turn[i]);
                        const uint allowed = queen == 0 ? 0 : i == 0 ? second_stripe : ~0u;
                        open[i] -= select(0u, queen, (uint)is_empty);
                        columns[next] = select(columns[next], taken, (uint)is_empty);
                        rising[next] = select(rising[next], up, (uint)is_empty);
                        falling[next] = select(falling[next], down, (uint)is_empty);
                        open[next] = select(open[next], ~(taken | up | down) & allowed, (uint)is_empty);
                    } else if (is_heavy) {
                        open[i] -= queen;
                        if (queen != 0) {
                            atomic_add(&table[((taken & EVEN_COLUMNS) >> 2) - FIRST_WORD], taken & 2 ? 0x10000u : 1u);
                            found += 1;
                        }
                    } else {
                        // With no queen, the first word is read and dropped.
                        const uint pair = table[select(0u, (~taken >> 2) - FIRST_WORD, queen)];
                        open[i] -= queen;
                        found += select(0u, taken & 2 ? pair & 0xffff : pair >> 16, queen);
                    }
                }
            }
        }
        sum += found;
        *spent += 1;

        // 3. Go on while an item or a node is left.
        pending = may_draw;
#pragma unroll
        for (int i = 0; i < MAX_Y; i++) pending |= open[i];
    } while (pending != 0);
    return sum;
}

// One colour of a cell, a slice of parts at a time. Returns this thread's share of what `complete` does. It ends in a
// barrier, with the counters of slices back at zero.
INLINE ulong search(const bool is_heavy, bool is_wanted, __global const Job *job, __global uint2 *parts,
                    __local uint *table, __local Group *group, uint *spent) {
    const int x = is_heavy ? HEAVY_X : LIGHT_X;
    __global const uchar *rows = job->rows + (is_heavy ? 0 : HEAVY_X + HEAVY_Y);
    const uint columns = job->heavy_columns ^ (is_heavy ? 0 : ODD_COLUMNS);
    uint prefixes = is_wanted;
    for (int choices = 4; choices <= x; choices++) prefixes *= choices;

    ulong sum = 0;
    bool is_unfinished;
    do {
        for (bool has_room = true; has_room; *spent += 1) {
            const uint prefix = atomic_inc(&group->next_prefix);
            has_room = prefix < prefixes && add_parts(x, rows, columns, prefix, parts, group);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        is_unfinished = group->next_prefix < prefixes;
        sum += complete(is_heavy, rows + x, parts, group->parts, table, group, spent);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) {
            group->parts = group->next_item = 0;
            group->next_prefix = is_unfinished ? group->next_prefix : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (is_unfinished);
    return sum;
}

// Multiplies this thread's share of the table by the weights, and sets its entries against what the thread tallied.
INLINE void weigh(__global const Job *job, uint tallied, __local uint *table, __local Group *group) {
    const uint odd = job->heavy_columns ^ (EVEN_IS_HEAVY ? 0 : ODD_COLUMNS), own = job->rank, halved = job->halved;
    uint entries = 0;
    for (uint word = get_local_id(0); word < WORDS; word += THREADS) {
        const uint pair = table[word];
        uint weighted = 0;
        for (uint side = 0; side < 2 && pair != 0; side++) {
            const uint count = pair >> (16 * side) & 0xffff, upper = (word + FIRST_WORD) << 2 | side << 1;
            const uint heavy = upper | ((popcount(upper) ^ HEAVY_Y) & 1);
            const uint rank = rank_of(odd, heavy ^ (EVEN_IS_HEAVY ? 0 : EVEN_COLUMNS));
            const uint entry = count * (rank > own ? 2 : rank == own ? 1 : 0) >> halved;
            tallied -= count;
            entries |= entry;
            weighted |= entry << (16 * side);
        }
        table[word] = weighted;
    }
    atomic_add(&group->lost, tallied);
    atomic_or(&group->entries, entries);
}

// An entry that overflows loses 65,536 placements, or one less if it carries into its neighbour. Nothing else may.
INLINE uint state_of(__local const Group *group) {
    if (group->lost != 0) return as_int(group->lost) >= 0xffff ? OVERFLOWED : MISCOUNTED;
    return group->entries > 0xffff ? OVERFLOWED : COUNTED;
}

// Groups draw jobs in order, until none is left or they have spent the launch's fuel. That bounds its time, however
// hard the cells turn out to be. Fuel is counted in the loop passes of each group's first thread.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void count_cells(__global Job *jobs, uint job_count,
                                                                               __global Counters *counters, uint fuel,
                                                                               __global uint2 *scratch) {
    __local uint table[WORDS];
    __local Group group;
    __global uint2 *parts = scratch + get_group_id(0) * SCRATCH;
    const bool is_first = get_local_id(0) == 0;

    uint spent = 0;
    bool has_job;
    do {
        // 1. Draw a job, and clear the table.
        if (is_first) {
            const bool has_fuel = atomic_add(&counters->spent, spent) + spent < fuel;
            group.job = has_fuel ? atomic_inc(&counters->drawn) : job_count;
            group.next_prefix = group.parts = group.next_item = 0;
            group.lost = group.entries = group.low = group.high = 0;
        }
        spent = WORDS / THREADS;
        for (uint word = get_local_id(0); word < WORDS; word += THREADS) table[word] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        // 2. Tally the heavy colour, and weigh its counts.
        has_job = group.job < job_count;
        __global Job *job = jobs + (has_job ? group.job : 0);
        weigh(job, (uint)search(true, has_job, job, parts, table, &group, &spent), table, &group);
        barrier(CLK_LOCAL_MEM_FENCE);

        // 3. Gather them for the light colour.
        const ulong sum = search(false, group.entries != 0, job, parts, table, &group, &spent);
        atomic_add(&group.low, (uint)sum & ((1u << LOW_BITS) - 1));
        atomic_add(&group.high, (uint)(sum >> LOW_BITS));
        barrier(CLK_LOCAL_MEM_FENCE);

        // 4. Answer.
        if (is_first && has_job) {
            job->value = (((ulong)group.high << LOW_BITS) + group.low) << job->halved;
            job->state = state_of(&group);
        }
    } while (has_job);
}

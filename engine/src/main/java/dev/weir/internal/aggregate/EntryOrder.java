package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import java.util.BitSet;

/**
 * Walks the entries of a set in the order in which a snapshot lists them. That is the order of their positions, except
 * that a merge may have moved some to the front. A set's <i>moves</i> are the handle of a list of such positions, in
 * which the last is the foremost, or 0 if there are none. A position can be in the list more than once. /
 */
final class EntryOrder {
    private final LongPool pool;
    private final BitSet visited = new BitSet();

    private int address;
    private int movesLeft;
    private int nextUnmoved;

    EntryOrder(LongPool pool) {
        this.pool = pool;
    }

    void startWalk(long moves) {
        visited.clear();
        address = LongPool.address(moves);
        movesLeft = LongPool.size(moves);
        nextUnmoved = 0;
    }

    /** The position of the next entry. The caller knows how many there are. */
    int next() {
        while (movesLeft > 0) {
            int position = pool.getInt(address, --movesLeft);
            if (!visited.get(position)) {
                visited.set(position);
                return position;
            }
        }
        int position = visited.nextClearBit(nextUnmoved);
        nextUnmoved = position + 1;
        return position;
    }

    /** Returns a list with room for so many more moves, which the caller then {@link #set}s. */
    long extend(long moves, int added) {
        int size = LongPool.size(moves);
        int block = LongPool.address(moves);
        if (moves == 0 || words(size + added) > words(size)) {
            block = pool.allocate(words(size + added));
            System.arraycopy(pool.words(), LongPool.address(moves), pool.words(), block, (size + 1) / 2);
            free(moves);
        }
        return LongPool.handle(block, size + added);
    }

    /** Makes the entry at this position the first if {@code rank} is 0, the second if it is 1, and so on. */
    void set(long moves, int rank, int position) {
        pool.setInt(LongPool.address(moves), LongPool.size(moves) - 1 - rank, position);
    }

    void free(long moves) {
        if (moves != 0) {
            pool.free(LongPool.address(moves), words(LongPool.size(moves)));
        }
    }

    /** A power of two of words that holds so many ints. */
    private static int words(int moves) {
        return Integer.highestOneBit(moves);
    }
}

package dev.weir.internal.state;

import static dev.weir.internal.state.Slab.NONE;

import org.agrona.collections.Int2IntHashMap;

/**
 * Search trees (treaps) over the timelines of the few keys that need one. It only speeds searches, so it is in no snapshot.
 *
 * <pre>
 * node:  | priority | record | left | right |
 * </pre>
 */
final class TimelineIndex {
    private static final int CHILDREN = 1;

    private final Slab records;
    private final Slab nodes;
    private final Int2IntHashMap roots = new Int2IntHashMap(NONE);
    private long random = 1;

    TimelineIndex(Slab records, MemoryBudget budget) {
        this.records = records;
        nodes = new Slab(budget);
        nodes.addWords(2);
    }

    boolean covers(int key) {
        return !roots.isEmpty() && roots.containsKey(key);
    }

    int floor(int key, long position) {
        int best = NONE;
        for (int node = roots.get(key); node != NONE; ) {
            if (position(node) <= position) {
                best = nodes.low(node);
                node = right(node);
            } else {
                node = left(node);
            }
        }
        return best;
    }

    void add(int key, int record) {
        int node = nodes.allocate();
        random = random * 6364136223846793005L + 1442695040888963407L;
        nodes.setHigh(node, (int) (random >>> 32));
        nodes.setLow(node, record);
        roots.put(key, insert(roots.get(key), node));
    }

    void remove(int key, int record) {
        int root = delete(roots.get(key), records.words[record]);
        if (root == NONE) {
            roots.remove(key);
        } else {
            roots.put(key, root);
        }
    }

    private int insert(int tree, int node) {
        if (tree == NONE) {
            return node;
        }
        if (position(node) < position(tree)) {
            int child = insert(left(tree), node);
            return outranks(child, tree) ? withRight(child, withLeft(tree, right(child))) : withLeft(tree, child);
        }
        int child = insert(right(tree), node);
        return outranks(child, tree) ? withLeft(child, withRight(tree, left(child))) : withRight(tree, child);
    }

    private int delete(int tree, long position) {
        if (position < position(tree)) {
            return withLeft(tree, delete(left(tree), position));
        }
        if (position > position(tree)) {
            return withRight(tree, delete(right(tree), position));
        }
        int rest = join(left(tree), right(tree));
        nodes.free(tree);
        return rest;
    }

    private int join(int earlier, int later) {
        if (earlier == NONE || later == NONE) {
            return earlier == NONE ? later : earlier;
        }
        return outranks(earlier, later)
                ? withRight(earlier, join(right(earlier), later))
                : withLeft(later, join(earlier, left(later)));
    }

    private boolean outranks(int node, int other) {
        return nodes.high(node) > nodes.high(other);
    }

    private long position(int node) {
        return records.words[nodes.low(node)];
    }

    private int left(int node) {
        return nodes.high(node + CHILDREN);
    }

    private int right(int node) {
        return nodes.low(node + CHILDREN);
    }

    private int withLeft(int node, int child) {
        nodes.setHigh(node + CHILDREN, child);
        return node;
    }

    private int withRight(int node, int child) {
        nodes.setLow(node + CHILDREN, child);
        return node;
    }
}

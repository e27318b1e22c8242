package dev.weir.internal.state;

/** A list or stack of ints, within the budget. */
public final class IntList {
    private final MemoryBudget budget;
    private int[] items = new int[0];
    private int size;

    public IntList(MemoryBudget budget) {
        this.budget = budget;
    }

    public int size() {
        return size;
    }

    public int get(int index) {
        return items[index];
    }

    public void add(int item) {
        if (size >= MemoryBudget.comfortable(items.length)) {
            items = budget.ensure(items, size + 1L);
        }
        items[size++] = item;
    }

    public void reserve(int capacity) {
        items = budget.ensure(items, capacity);
    }

    public void set(int index, int value) {
        items[index] = value;
    }

    public void clear() {
        size = 0;
    }
}

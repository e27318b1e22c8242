package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/** Leaves out the events that have a null argument, so that a subclass's loop needs no test for them. */
abstract class NullSkipping extends Accumulator {
    private final Vector[] arguments;
    private int[] keptBases = new int[0];
    private int[] keptLanes = new int[0];

    NullSkipping(Vector... arguments) {
        this.arguments = arguments.clone();
    }

    /** As {@link #add}, with every argument present. */
    abstract void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count);

    @Override
    public final void add(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        int[] presentBases = bases;
        int[] presentLanes = lanes;
        int present = count;
        for (Vector argument : arguments) {
            if (!argument.dense) {
                present = keepPresent(argument.states, presentBases, presentLanes, present);
                presentBases = keptBases;
                presentLanes = keptLanes;
            }
        }
        addPresent(cells, offset, presentBases, presentLanes, present);
    }

    private int keepPresent(byte[] states, int[] bases, int[] lanes, int count) {
        if (keptLanes.length < count) {
            keptBases = new int[Math.max(count, states.length)];
            keptLanes = new int[keptBases.length];
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            keptBases[kept] = bases[i];
            keptLanes[kept] = lane;
            kept += states[lane] == Vector.PRESENT ? 1 : 0;
        }
        return kept;
    }
}

package dev.weir.internal.core;

import dev.weir.internal.expr.Program;
import dev.weir.internal.expr.Selection;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.UserCodeFailure;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Cells;
import dev.weir.internal.window.Change;
import dev.weir.internal.window.Results;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns windows into rows. They wait in lanes, so that SELECT and HAVING are computed a column at a time. */
final class RowMaker implements Results {
    static final int CAPACITY = 128;

    /** In place of a lane. */
    private static final int RETRACTION = -1;

    private static final int FORGETTING = -2;

    final @Nullable Changelog changelog;
    final @Nullable Table table;

    private final QueryPlan plan;
    private final KeyTable keys;
    private final Cells cells;
    private final Outlet outlet;
    private final Program program;
    private final Vector[] inputs;
    private final Vector[] keyInputs;
    private final int firstAggregate;
    private final int[] aggregateOfInput;
    private final boolean[] isPrevious;
    private final Vector[] outputs;
    private final @Nullable Vector having;

    private final Change[] changes = new Change[CAPACITY];
    private final int[] stepKeys = new int[CAPACITY];
    private final long[] stepIds = new long[CAPACITY];
    private final int[] stepLanes = new int[CAPACITY];
    private int steps;
    private int lanes;

    RowMaker(QueryPlan plan, RowLayout layout, KeyTable keys, Cells cells, Outlet outlet, MemoryBudget budget) {
        this.plan = plan;
        this.keys = keys;
        this.cells = cells;
        this.outlet = outlet;
        inputs = layout.inputs.stream()
                .map(input -> new Vector(input.type(), CAPACITY))
                .toArray(Vector[]::new);
        firstAggregate = RowLayout.FIRST_KEY + plan.keys().size();
        keyInputs = Arrays.copyOfRange(inputs, RowLayout.FIRST_KEY, firstAggregate);
        aggregateOfInput = new int[inputs.length];
        isPrevious = new boolean[inputs.length];
        for (int i = firstAggregate; i < inputs.length; i++) {
            aggregateOfInput[i] = layout.aggregates.indexOf(RowLayout.aggregateOf(layout.inputs.get(i)));
            isPrevious[i] = layout.inputs.get(i) instanceof Node.Previous;
        }
        program = new Program(inputs, CAPACITY, plan.zone());
        Node condition = plan.having();
        having = condition == null ? null : program.addCondition(layout.overInputs(condition), program.all());
        Selection kept = having == null ? program.all() : program.all().where(having::isTrue);
        List<Vector> computed = Stream.concat(
                        plan.outputs().stream(), plan.order().stream().map(QueryPlan.Sort::by))
                .map(node -> program.add(layout.overInputs(node), kept))
                .toList();
        outputs = computed.subList(0, plan.outputs().size()).toArray(new Vector[0]);
        changelog = Changelog.isNeeded(plan) ? new Changelog(plan, outputs, keys, outlet, budget) : null;
        table = plan.mode() == QueryPlan.OutputMode.COMPLETE ? new Table(plan, computed, keys, outlet, budget) : null;
        resetInputs();
    }

    @Override
    public void row(Change change, int key, long id, long start, long end, int state, int previous) {
        int lane = lanes++;
        inputs[RowLayout.WINDOW_START].values[lane] = start;
        inputs[RowLayout.WINDOW_END].values[lane] = end;
        keys.load(key, keyInputs, lane);
        for (int i = firstAggregate; i < inputs.length; i++) {
            int from = isPrevious[i] ? previous : state;
            if (from == Slab.NONE) {
                inputs[i].setNull(lane);
            } else {
                finish(i, from, lane);
            }
        }
        if (changes[lane] != change) {
            changes[lane] = change;
        }
        outlet.counters.windowsClosed += change == Change.CLOSED ? 1 : 0;
        step(key, id, lane);
    }

    private void finish(int input, int state, int lane) {
        try {
            cells.finish(aggregateOfInput[input], state, inputs[input], lane);
        } catch (UserCodeFailure e) {
            throw e.on(Subjects.row(plan, inputs, lane));
        }
    }

    @Override
    public void retract(int key, long id) {
        if (changelog != null || table != null) {
            step(key, id, RETRACTION);
        }
    }

    @Override
    public void forget(int key, long id) {
        if (changelog != null) {
            step(key, id, FORGETTING);
        }
    }

    private void step(int key, long id, int lane) {
        stepKeys[steps] = key;
        stepIds[steps] = id;
        stepLanes[steps] = lane;
        if (++steps == CAPACITY) {
            flush();
        }
    }

    /** Passes on the rows that wait. */
    void flush() {
        if (steps == 0) {
            return;
        }
        if (lanes > 0) {
            compute();
        }
        for (int step = 0; step < steps; step++) {
            int lane = stepLanes[step];
            if (lane >= 0) {
                pass(stepKeys[step], stepIds[step], lane);
            } else if (lane == RETRACTION) {
                withdraw(stepKeys[step], stepIds[step]);
            } else if (changelog != null) {
                changelog.forget(stepKeys[step], stepIds[step]);
            }
        }
        steps = 0;
        lanes = 0;
        resetInputs();
    }

    private void compute() {
        try {
            program.run(lanes);
        } catch (UserCodeFailure e) {
            throw e.on(Subjects.row(plan, inputs, e.lane));
        }
    }

    private void pass(int key, long id, int lane) {
        long start = inputs[RowLayout.WINDOW_START].values[lane];
        long end = inputs[RowLayout.WINDOW_END].values[lane];
        // The total of an empty input has no key, and no earlier row.
        Changelog log = key == Slab.NONE ? null : changelog;
        if (table != null) {
            table.noteKey(key);
        }
        if (having != null && !having.isTrue(lane)) {
            withdraw(key, id);
        } else if (log != null) {
            log.give(changes[lane], key, id, start, end, lane);
        } else if (table != null) {
            table.put(key, id, start, end, lane);
        } else {
            outlet.row(changes[lane], start, end, outputs, lane);
        }
    }

    private void withdraw(int key, long id) {
        if (table != null) {
            table.remove(key, id);
        } else if (changelog != null && key != Slab.NONE) {
            changelog.retract(key, id);
        }
    }

    private void resetInputs() {
        for (Vector input : inputs) {
            input.reset();
        }
    }
}

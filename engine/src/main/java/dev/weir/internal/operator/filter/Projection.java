package dev.weir.internal.operator.filter;

import dev.weir.internal.expr.Program;
import dev.weir.internal.expr.Selection;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Vector;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes columns from rows that are already made, and selects those that meet a condition: SELECT and HAVING. It rejects
 * nothing, so a value that does not convert is null, also to a later step. It pushes even an empty selection, since that can withdraw earlier rows.
 */
public final class Projection extends Operator {
    public final Batch output;
    public final WholeWindows whole;

    private final Program program;
    private final @Nullable Vector condition;
    private final IntFunction<String> rowName;
    private final int[] passing;

    /** The expressions read the input's columns as fields, and every lane of the input is selected. */
    public Projection(
            Batch input,
            List<Node> columns,
            @Nullable Node having,
            WholeWindows whole,
            ZoneId zone,
            IntFunction<String> rowName) {
        this.rowName = rowName;
        this.whole = whole;
        program = new Program(input.columns, input.capacity(), zone);
        condition = having == null ? null : program.addCondition(having, program.all());
        Selection kept = condition == null ? program.all() : program.all().where(condition::isTrue);
        output = new Batch(columns.stream().map(node -> program.add(node, kept)).toArray(Vector[]::new), input);
        passing = new int[input.capacity()];
    }

    @Override
    public void push(Batch batch) {
        try {
            program.run(batch.size);
        } catch (UserCodeFailure e) {
            throw e.on(rowName.apply(e.lane));
        }
        for (Vector column : output.columns) {
            for (int lane = 0; !column.dense && lane < batch.size; lane++) {
                column.states[lane] = column.isPresent(lane) ? Vector.PRESENT : Vector.NULL;
            }
        }
        if (condition == null && whole.isBlank()) {
            next.push(output.select(batch, batch.lanes, batch.count));
            return;
        }
        int count = 0;
        for (int lane = 0; lane < batch.size; lane++) {
            passing[count] = lane;
            count += (condition == null || condition.isTrue(lane)) && whole.includes(lane) ? 1 : 0;
        }
        next.push(output.select(batch, passing, count));
    }
}

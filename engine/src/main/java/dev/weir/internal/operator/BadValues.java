package dev.weir.internal.operator;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Explains why a value is bad. A step that holds rows stores the explanation with the value, since the record that the
 * value came from is gone by the time that it is used.
 */
public final class BadValues {
    private static final Set<Op> REPLACEMENTS = Set.of(Op.REPLACE, Op.REGEXP_REPLACE, Op.REGEXP_REPLACE_ALL);

    private final List<String> kept = new ArrayList<>();

    /** Says why the value in a lane is bad. {@code node} is the expression or column that it belongs to. */
    public String explain(Origin origin, Vector values, int lane, Object node) {
        long cause = values.values[lane];
        if (cause == Vector.FAILED_CAST) {
            return failure(node);
        }
        return cause < Vector.FAILED_CAST
                ? kept.get((int) (Vector.FAILED_CAST - 1 - cause))
                : ((Scan) origin).record.note(lane, (int) cause);
    }

    private static String failure(Object node) {
        if (node instanceof Node.Call call
                && (call.op() == Op.AS_DISTINCT_SKETCH || call.op() == Op.AS_PERCENTILE_SKETCH)) {
            return call.children().get(0) + " is damaged, or is not what "
                    + (call.op() == Op.AS_DISTINCT_SKETCH ? "distinct_sketch" : "percentile_sketch") + " gives";
        }
        boolean grows = node instanceof Node whole
                && whole.contains(part -> part instanceof Node.Call call && REPLACEMENTS.contains(call.op()));
        return "a value does not convert" + (grows ? ", or a text grows too long," : "") + " in " + node;
    }

    /** The same with the place that the value came from, for a join to keep. */
    public String explainForLater(Origin origin, Vector values, int lane, Object node) {
        String why = explain(origin, values, lane, node);
        return values.values[lane] < Vector.FAILED_CAST ? why : why + ", in " + origin.subject(lane);
    }

    /** Returns a code for {@link Vector#setBad} that refers to this explanation until the next record. */
    public long causeOf(String words) {
        kept.add(words);
        return Vector.FAILED_CAST - kept.size();
    }

    public void forget() {
        kept.clear();
    }
}

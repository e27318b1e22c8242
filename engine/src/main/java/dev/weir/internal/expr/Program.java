package dev.weir.internal.expr;

import dev.weir.internal.plan.CalendarField;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.plan.TimeCalls;
import dev.weir.internal.plan.UserFunction;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import dev.weir.internal.value.ZoneOffsets;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes expressions over a batch, a column at a time: {@link #add} each at start-up, then {@link #run} for each
 * batch. Only regular expressions allocate once the text vectors have grown. For one thread at a time.
 *
 * <p>A bad lane spreads, with its cause, to whatever depends on it, and wins over null. Only a deciding side of AND or
 * OR, the side that CHOOSE or COALESCE takes, and TRY hide it.
 *
 * <p>An expression is added under a {@link Selection} of lanes, and a user's function in it runs on no others. Built-in
 * functions cannot throw, so they run on every lane, which is quicker than picking some out.
 */
public final class Program {
    private record Compiled(Vector result, Demand demand) {}

    private record Invocation(UserFunction function, List<Vector> arguments) {}

    private final IntFunction<Vector> inputs;
    private final int capacity;
    private final ZoneId zone;
    private final Selection all = new Selection();
    private final Map<Node, List<Compiled>> compiled = new HashMap<>();
    private final Map<Invocation, UserCall> calls = new HashMap<>();
    private final Set<Vector> constants = new HashSet<>();

    private Instruction[] instructions = new Instruction[0];
    private @Nullable ZoneOffsets offsets;

    /**
     * @param inputs gives the vector of a field by its index, when an expression that reads it is added
     * @param capacity the most lanes of any batch
     * @param zone for the calendar, and casts between timestamps and text
     */
    public Program(IntFunction<Vector> inputs, int capacity, ZoneId zone) {
        this.inputs = inputs;
        this.capacity = capacity;
        this.zone = zone;
    }

    public Program(Vector[] inputs, int capacity, ZoneId zone) {
        this(index -> inputs[index], capacity, zone);
    }

    /** Every lane of a batch, or all that {@link #run(int, int[], int)} selects. */
    public Selection all() {
        return all;
    }

    /** Returns the vector that will hold the node's value. Equal nodes share one, so the caller must not write to it. */
    public Vector add(Node node) {
        return add(node, all);
    }

    /** The same, for a value that is needed only in some lanes. What the others hold is not defined. */
    public Vector add(Node node, Selection lanes) {
        return add(node, new Demand(lanes, false));
    }

    /** The same, for a caller that takes null as false. */
    public Vector addCondition(Node node, Selection lanes) {
        return add(node, new Demand(lanes, true));
    }

    /** Computes every added node for the lanes {@code [0, lanes)}. */
    public void run(int lanes) {
        for (Instruction instruction : instructions) {
            instruction.run(lanes);
        }
    }

    /** The same, for a batch of which only some lanes are rows. A program is always run in one of the two ways. */
    public void run(int lanes, int[] selected, int count) {
        all.narrowTo(selected, count);
        run(lanes);
    }

    private Vector add(Node node, Demand demand) {
        if (node instanceof Node.Field field) {
            return inputs.apply(field.index());
        }
        List<Compiled> earlier = compiled.computeIfAbsent(node, unused -> new ArrayList<>());
        for (Compiled each : earlier) {
            if (each.demand.covers(demand)) {
                return each.result;
            }
        }
        Demand met = node.contains(Node.Custom.class::isInstance) ? demand : new Demand(all, false);
        Vector result = node instanceof Node.Custom custom ? compileCustom(custom, met) : compileBuiltIn(node, met);
        earlier.add(new Compiled(result, met));
        return result;
    }

    private Vector compileBuiltIn(Node node, Demand demand) {
        Vector result = new Vector(node.type(), capacity);
        if (node instanceof Node.Literal literal) {
            setLiteral(literal.value(), result);
            makeConstant(result);
        } else if (node instanceof Node.Call call) {
            Vector[] arguments = new Vector[call.children().size()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = add(call.children().get(i), demand.ofArgument(call.op(), i, arguments));
            }
            Instruction instruction = instruction(call, arguments, result);
            if (constants.containsAll(Arrays.asList(arguments))) {
                instruction.run(1);
                makeConstant(result);
            } else {
                append(instruction);
            }
        } else {
            throw new IllegalArgumentException(node + " cannot be computed from a single event or row");
        }
        return result;
    }

    private Vector compileCustom(Node.Custom custom, Demand demand) {
        Selection lanes = demand.lanes();
        List<Vector> arguments =
                custom.children().stream().map(child -> add(child, lanes)).toList();
        UserCall call = calls.computeIfAbsent(
                new Invocation(custom.function(), arguments),
                unused -> new UserCall(
                        custom.function(), arguments.toArray(new Vector[0]), new Vector(custom.type(), capacity)));
        lanes.schedule(this::append, capacity);
        append(call.under(lanes));
        return call.result;
    }

    private void append(Instruction instruction) {
        instructions = Arrays.copyOf(instructions, instructions.length + 1);
        instructions[instructions.length - 1] = instruction;
    }

    private Instruction instruction(Node.Call call, Vector[] arguments, Vector result) {
        return switch (call.op()) {
            case AND -> LenientInstructions.and(arguments, result);
            case OR -> LenientInstructions.or(arguments, result);
            case IS_NULL -> LenientInstructions.isNull(arguments[0], result);
            case CHOOSE -> LenientInstructions.choose(arguments[0], arguments[1], arguments[2], result);
            case COALESCE -> LenientInstructions.coalesce(arguments, result);
            case LEAST, GREATEST -> LenientInstructions.extreme(arguments, call.op() == Op.GREATEST, result);
            case TRY -> LenientInstructions.nullIfBad(arguments[0], result);
            default -> new StrictInstruction(kernel(call, arguments, result), arguments, result);
        };
    }

    private Kernel kernel(Node.Call call, Vector[] arguments, Vector result) {
        Op op = call.op();
        Vector first = arguments[0];
        return switch (op) {
            case EQUAL -> Comparisons.equal(first, arguments[1], result);
            case LESS -> Comparisons.less(first, arguments[1], result);
            case NOT -> Comparisons.not(first, result);
            case CAST -> Casts.of(first, result, this::offsets);
            case LIKE -> new Like(first, arguments[1], arguments[2], result);
            case LOWER -> Texts.lower(first, result);
            case UPPER -> Texts.upper(first, result);
            case SUBSTRING -> Texts.substring(first, arguments[1], arguments[2], result);
            case CONCAT -> Texts.concat(arguments, result);
            case LENGTH -> Texts.length(first, result);
            case TRIM -> new TextSearch(first, arguments[1], result).trim();
            case REPLACE -> new TextSearch(first, arguments[1], result).replace(arguments[2]);
            case SPLIT_PART -> new TextSearch(first, arguments[1], result).splitPart(arguments[2]);
            case STARTS_WITH -> new TextSearch(first, arguments[1], result).startsWith();
            case CONTAINS -> new TextSearch(first, arguments[1], result).contains();
            case REGEXP_MATCHES -> new Regexps(first, Calls.textAt(call, 1), result).matches();
            case REGEXP_EXTRACT ->
                new Regexps(first, Calls.textAt(call, 1), result).extract((int) Calls.integerAt(call, 2));
            case REGEXP_REPLACE, REGEXP_REPLACE_ALL ->
                new Regexps(first, Calls.textAt(call, 1), result).replace(arguments[2], op == Op.REGEXP_REPLACE_ALL);
            case AS_DISTINCT_SKETCH -> TextCasts.sketch(first, SketchKind.DISTINCT, result);
            case AS_PERCENTILE_SKETCH -> TextCasts.sketch(first, SketchKind.PERCENTILE, result);
            case SQRT, LN, LOG10, EXP, POWER, SIGN -> MathKernels.of(op, arguments, result);
            case SHIFT ->
                Kernel.perLane(lane -> result.setLong(lane, Times.plus(first.values[lane], arguments[1].values[lane])));
            case DATE_TRUNC, TIME_BUCKET, MONTH_BUCKET ->
                TimeKernels.round(first, TimeCalls.rounding(call, zone), result);
            case EXTRACT -> TimeKernels.extract(first, Calls.wordAt(call, 1, CalendarField.class), offsets(), result);
            default ->
                first.type == Type.DOUBLE
                        ? DoubleKernels.of(op, arguments, result)
                        : DecimalKernels.of(op, arguments, result);
        };
    }

    /** Built on demand, since few programs need it. */
    private ZoneOffsets offsets() {
        if (offsets == null) {
            offsets = new ZoneOffsets(zone);
        }
        return offsets;
    }

    private static void setLiteral(@Nullable Object value, Vector result) {
        result.reset();
        if (value == null) {
            result.setNull(0);
            return;
        }
        switch (result.type) {
            case INTEGER, TIMESTAMP -> result.setLong(0, (Long) value);
            case BOOLEAN -> result.setLong(0, (Boolean) value ? 1 : 0);
            case DOUBLE -> result.setDouble(0, (Double) value);
            case DECIMAL -> new Decimal128().set((BigDecimal) value).storeIn(result, 0);
            case TEXT -> Texts.set(result, 0, (String) value);
        }
    }

    /** Repeats the first lane in all the others, once and for all. */
    private void makeConstant(Vector vector) {
        Arrays.fill(vector.states, vector.states[0]);
        Arrays.fill(vector.values, vector.values[0]);
        if (vector.type == Type.DECIMAL) {
            Arrays.fill(vector.highs, vector.highs[0]);
            Arrays.fill(vector.scales, vector.scales[0]);
        }
        constants.add(vector);
    }
}

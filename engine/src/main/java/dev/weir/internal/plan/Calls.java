package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Builds calls, casting their arguments to the types that each {@link Op} takes. */
public final class Calls {
    private Calls() {}

    public static Node of(Op op, Type type, Node... arguments) {
        return new Node.Call(op, type, List.of(arguments));
    }

    public static Node integer(long value) {
        return new Node.Literal(Type.INTEGER, value);
    }

    public static Node text(String value) {
        return new Node.Literal(Type.TEXT, value);
    }

    /** A constant of an enum, as an argument. */
    static Node word(Enum<?> constant) {
        return text(constant.name().toLowerCase(Locale.ROOT));
    }

    /** Reads an argument that is a literal, as do the next two. */
    public static long integerAt(Node call, int argument) {
        return (Long) valueAt(call, argument);
    }

    public static String textAt(Node call, int argument) {
        return (String) valueAt(call, argument);
    }

    public static <E extends Enum<E>> E wordAt(Node call, int argument, Class<E> words) {
        return Enum.valueOf(words, textAt(call, argument).toUpperCase(Locale.ROOT));
    }

    private static Object valueAt(Node call, int argument) {
        return Objects.requireNonNull(((Node.Literal) call.children().get(argument)).value());
    }

    public static Node cast(Node node, Type type) {
        if (node.type() == type) {
            return node;
        }
        return isNull(node) ? new Node.Literal(type, null) : of(Op.CAST, type, node);
    }

    /** Exact unless a side is a double. */
    public static Node arithmetic(Op op, Node left, Node right) {
        Type type = left.type() == Type.DOUBLE || right.type() == Type.DOUBLE ? Type.DOUBLE : Type.DECIMAL;
        return of(op, op == Op.DIVIDE ? Type.DOUBLE : type, cast(left, type), cast(right, type));
    }

    public static Node compare(Op op, Node left, Node right) {
        Type type = common(left, right);
        return of(op, Type.BOOLEAN, cast(left, type), cast(right, type));
    }

    public static Node not(Node condition) {
        return of(Op.NOT, Type.BOOLEAN, condition);
    }

    /** A balanced tree, so that a long list needs no deep stack. */
    public static Node any(List<Node> conditions) {
        int half = conditions.size() / 2;
        if (half == 0) {
            return conditions.isEmpty() ? new Node.Literal(Type.BOOLEAN, false) : conditions.get(0);
        }
        return of(
                Op.OR,
                Type.BOOLEAN,
                any(conditions.subList(0, half)),
                any(conditions.subList(half, conditions.size())));
    }

    /** The one type that holds both. */
    public static Type common(Node left, Node right) {
        if (left.type() == right.type()) {
            return left.type();
        }
        if (left.type().isNumber() && right.type().isNumber()) {
            return left.type() == Type.DOUBLE || right.type() == Type.DOUBLE ? Type.DOUBLE : Type.DECIMAL;
        }
        throw new IllegalArgumentException(left + " is " + left.type().label() + " and " + right + " is "
                + right.type().label() + "; cast one to the other's type");
    }

    private static boolean isNull(Node node) {
        return node instanceof Node.Literal literal && literal.value() == null;
    }
}

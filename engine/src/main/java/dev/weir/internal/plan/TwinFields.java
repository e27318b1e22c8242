package dev.weir.internal.plan;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The fields of a join's sides that equal one another: two schemas can have a field of one name and type in one place. Only identity tells
 * them apart, and a row must not give one side's value for the other's.
 */
public final class TwinFields {
    public static final TwinFields NONE = new TwinFields(List.of());

    private final Set<Node> twins = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Takes the expressions that declared the columns of all sides. */
    @SuppressWarnings("ReferenceEquality")
    TwinFields(List<Node> declared) {
        Map<Node, Node> firstEqual = new HashMap<>();
        for (Node field : declared) {
            Node first = firstEqual.computeIfAbsent(field, same -> field);
            if (first != field) {
                twins.add(first);
                twins.add(field);
            }
        }
    }

    /** Whether two expressions are equal, and neither reads the twin of a field that the other reads. */
    public boolean areSame(Node one, Node other) {
        return one.equals(other) && (twins.isEmpty() || readSameFields(one, other));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean readSameFields(Node one, Node other) {
        if (one == other) {
            return true;
        }
        if (twins.contains(one) && twins.contains(other)) {
            return false;
        }
        List<Node> parts = one.children();
        List<Node> otherParts = other.children();
        for (int i = 0; i < parts.size(); i++) {
            if (!readSameFields(parts.get(i), otherParts.get(i))) {
                return false;
            }
        }
        return true;
    }
}

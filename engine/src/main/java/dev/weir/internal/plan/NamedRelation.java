package dev.weir.internal.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A relation under the name by which a query knows it.
 *
 * @param handles the expression that declared or selected each column
 */
public record NamedRelation(String name, RelationPlan plan, List<Node> handles, List<String> columnNames) {
    public Node.Column column(int index) {
        return new Node.Column(name, index, handles.get(index).type(), columnNames.get(index));
    }

    /** The columns that are this very expression, or if {@code equalOnes} any that computes the same. */
    @SuppressWarnings("ReferenceEquality")
    public List<Node.Column> find(Node handle, boolean equalOnes) {
        return IntStream.range(0, handles.size())
                .filter(index -> equalOnes ? handles.get(index).equals(handle) : handles.get(index) == handle)
                .mapToObj(this::column)
                .toList();
    }
}

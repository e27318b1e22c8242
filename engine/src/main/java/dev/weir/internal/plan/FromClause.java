package dev.weir.internal.plan;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a query reads, side by side. It turns the columns that an expression names into fields of that one row. */
public final class FromClause {
    private final List<NamedRelation> relations = new ArrayList<>();
    private final List<Node.Field> fields = new ArrayList<>();
    private final boolean plainStream;
    private RelationPlan plan;

    /** Without a first relation the query reads the engine's only stream, whose fields need no binding. */
    public FromClause(@Nullable NamedRelation first, List<JoinRequest> joins, ZoneId zone) {
        plan = first == null ? RelationPlan.Read.ONLY_STREAM : first.plan();
        plainStream = plan instanceof RelationPlan.Read && joins.isEmpty();
        if (plan instanceof RelationPlan.Read read && read.table()) {
            throw new IllegalArgumentException(
                    "the lookup table " + read.stream() + " can only be the right side of a join");
        }
        if (first != null) {
            add(first);
        } else if (!joins.isEmpty()) {
            throw new IllegalArgumentException("a join needs a left side: start the query with Query.from");
        }
        joins.forEach(request -> join(request, zone));
    }

    private void add(NamedRelation relation) {
        if (relations.stream().anyMatch(other -> other.name().equals(relation.name()))) {
            throw new IllegalArgumentException(
                    "the query reads two relations named '" + relation.name() + "'; give one of them an alias");
        }
        relations.add(relation);
        for (int index = 0; index < relation.handles().size(); index++) {
            Node.Column column = relation.column(index);
            fields.add(new Node.Field(fields.size(), column.type(), plainStream ? column.name() : column.toString()));
        }
    }

    private void join(JoinRequest request, ZoneId zone) {
        Node leftTime = ownTime(false);
        add(request.right());
        List<Node> conditions = request.conditions().stream()
                .map(condition -> bind(condition, leftTime))
                .toList();
        plan = new JoinRules(plan, request, List.copyOf(fields)).plan(conditions, leftTime, zone);
    }

    public RelationPlan plan() {
        return plan;
    }

    /** Whether it is one stream, with no view or join. */
    public boolean isPlainStream() {
        return plainStream;
    }

    /**
     * The time column that a query goes by unless it names one: that of its first relation, else of any. There may be none.
     * A choice between several is refused if it {@code matters}.
     */
    public Node ownTime(boolean matters) {
        if (plainStream) {
            return Node.Field.EVENT_TIME;
        }
        List<Node.Field> all =
                plan.traits().timeColumns().stream().map(fields::get).toList();
        List<Node.Field> first = all.stream()
                .filter(field -> field.index() < relations.get(0).handles().size())
                .toList();
        List<Node.Field> candidates = first.isEmpty() ? all : first;
        if (matters && candidates.size() > 1) {
            throw new IllegalArgumentException(
                    "the window could go by any of " + candidates + "; name one with time(...)");
        }
        return candidates.isEmpty() ? QueryPlan.NO_TIME : candidates.get(0);
    }

    /** The expression over the fields of the whole row, with {@code time} in place of the event's time. */
    public Node bind(Node node, Node time) {
        return node.replace(part -> {
            if (part.equals(Node.Field.EVENT_TIME)) {
                return requireTime(time, node);
            } else if (part instanceof Node.Column column) {
                return field(column);
            }
            return part instanceof Node.Field field && !relations.isEmpty() ? field(onlyColumnOf(field)) : null;
        });
    }

    private static Node requireTime(Node time, Node user) {
        if (time.equals(QueryPlan.NO_TIME)) {
            throw new IllegalArgumentException(user + " needs a time, and what the query reads has no time column;"
                    + " select the time in each view, and take it from a side of a join that cannot be null");
        }
        return time;
    }

    private Node.Field field(Node.Column column) {
        int offset = 0;
        for (NamedRelation relation : relations) {
            if (column.index() < relation.handles().size()
                    && relation.column(column.index()).equals(column)) {
                return fields.get(offset + column.index());
            }
            offset += relation.handles().size();
        }
        throw new IllegalArgumentException(column + " is no column of what the query reads, which is " + names());
    }

    /** Two schemas can have equal fields, so the very handle that was declared wins over one that is only equal. */
    private Node.Column onlyColumnOf(Node.Field field) {
        List<Node.Column> found = findInEach(field, false);
        found = found.isEmpty() ? findInEach(field, true) : found;
        if (found.size() != 1) {
            throw new IllegalArgumentException(
                    found.isEmpty()
                            ? field + " is no column of what the query reads, which is " + names()
                                    + "; a column that a view computes is view.column(...)"
                            : field + " could be any of " + found + "; name one with relation.column(...)");
        }
        return found.get(0);
    }

    private List<Node.Column> findInEach(Node.Field field, boolean equalOnes) {
        return relations.stream()
                .flatMap(relation -> relation.find(field, equalOnes).stream().limit(1))
                .toList();
    }

    private List<String> names() {
        return relations.stream().map(NamedRelation::name).toList();
    }
}

package dev.weir.sql;

import dev.weir.sql.Rows.Openness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that a query can name: those of one table, and of the tables that it is joined to on its left. */
final class Scope {
    final Select.From from;
    final Rows rows;
    private final @Nullable Scope left;
    /** This scope and those on its left, from the first. Each stands for its own table. */
    private final List<Scope> sides;

    Scope(@Nullable Scope left, Select.From from, Rows rows) {
        this.left = left;
        this.from = from;
        this.rows = rows;
        sides = new ArrayList<>(left == null ? List.of() : left.sides);
        sides.add(this);
    }

    List<Scope> sides() {
        return sides;
    }

    Scope left() {
        return Objects.requireNonNull(left);
    }

    boolean isOneStream() {
        return left == null && rows instanceof StreamRows;
    }

    boolean hasTime() {
        return sides.get(0).rows.hasTime();
    }

    /** Whether a name that is not known can be a column all the same. */
    boolean isOpenEnded() {
        return sides.stream().anyMatch(side -> side.rows.isOpenEnded());
    }

    /** Whether the name is known to be a column. */
    boolean knows(Term.Name name) {
        Scope side = qualifiedSide(name);
        return side != null
                ? side.rows.knows(unqualified(name))
                : sides.stream().anyMatch(any -> any.rows.knows(name.text()));
    }

    /** The name as its table has it. */
    String unqualified(Term.Name name) {
        if (left != null) {
            Scope side = qualifiedSide(name);
            return (side == null ? name : name.without(side.from.qualifier())).text();
        }
        String rest = from.unqualified(name).text();
        if (!rows.isOpenEnded()) {
            return rest.equals(name.text()) || rows.knows(name.text()) ? name.text() : rest;
        }
        // In "FROM data", data.p is most likely a path; the records seen so far can show otherwise.
        String first = name.parts().get(0);
        boolean isPath = rows.columns().stream().anyMatch(seen -> seen.equals(first) || seen.startsWith(first + "."));
        boolean isQualifier = first.equalsIgnoreCase(from.alias())
                || rows.columns().contains(rest)
                || rows.openness() != Openness.JSON
                || !isOneStream();
        return isQualifier && !isPath ? rest : name.text();
    }

    /** A {@link Term.Position}, or for a column of USING the choice of two. Refuses a name that cannot be a column. */
    Term resolve(Term.Name name) {
        Scope side = qualifiedSide(name);
        return side != null ? side.own(unqualified(name)) : resolveAmong(sides, name.text());
    }

    /** Like {@link #resolve}, for a name without a qualifier, and among only the given sides. */
    Term resolveAmong(List<Scope> asked, String name) {
        Scope holder = holder(asked, name);
        return asked.size() > 1 && holder.uses(name) ? holder.merged(name) : holder.own(name);
    }

    /** The column of this side's own table. */
    Term own(String name) {
        return new Term.Position(sides.size() - 1, rows.indexOf(name));
    }

    /** Passes a clue on to the table that holds the column. */
    void nameTime(Term column, TimeClue clue) {
        if (column instanceof Term.Position position) {
            Rows table = sides.get(position.side()).rows;
            table.nameTime(table.columns().get(position.index()), clue);
        } else if (column instanceof Term.Name name) {
            Scope side = qualifiedSide(name);
            if (side != null) {
                side.rows.nameTime(unqualified(name), clue);
            } else {
                nameTimeAmong(sides, name.text(), clue);
            }
        } else if (clue == TimeClue.WINDOW) {
            Scope side = sideOfAll(column);
            if (side != null && side.rows instanceof InputRows text) {
                text.computeTime(TermText.of(column, this::unqualified), clue);
            }
        }
    }

    /** The side whose columns a term is computed from, row by row; or null. */
    private @Nullable Scope sideOfAll(Term term) {
        Set<Scope> read = new HashSet<>();
        boolean other = term.contains(part -> {
            if (part instanceof Term.Name name) {
                read.add(sideOf(name));
            }
            return part instanceof Term.Position
                    || part instanceof Term.Over
                    || part instanceof Term.Star
                    || AggregateCalls.isAggregate(part)
                    || (part instanceof Term.Name name && Compiler.bound(name) != null);
        });
        return other || read.size() != 1 ? null : read.iterator().next();
    }

    /** A stream's time, if the term is the expression that computes that. */
    Term.@Nullable Position asComputedTime(Term term) {
        for (int place = 0; place < sides.size() && !term.children().isEmpty(); place++) {
            if (sides.get(place).rows instanceof InputRows text
                    && text.computedTime() != null
                    && TermText.of(term, this::unqualified).equals(text.computedTime())) {
                return new Term.Position(place, text.indexOfTime());
            }
        }
        return null;
    }

    void nameTimeAmong(List<Scope> asked, String name, TimeClue clue) {
        Scope holder = asked.size() == 1 ? asked.get(0) : holder(asked, name);
        if (holder.uses(name) && asked.size() > 1 && !holder.join().keepsRight()) {
            holder.left().nameTimeAmong(holder.left().sides, name, clue);
        } else {
            holder.rows.nameTime(name, clue);
        }
    }

    /** The side that a name in a join belongs to. */
    Scope sideOf(Term.Name name) {
        Scope side = qualifiedSide(name);
        return side != null ? side : holder(sides, name.text());
    }

    /** The sides that a star covers. */
    List<Scope> sidesOf(Term.Star star) {
        String qualifier = star.qualifier();
        List<Scope> named = sides.stream()
                .filter(side -> qualifier.isEmpty() || side.from.qualifier().equalsIgnoreCase(qualifier))
                .toList();
        if (named.isEmpty()) {
            throw new SqlException("the query reads nothing named " + Names.quoted(qualifier) + "; write * alone");
        }
        return named;
    }

    /** What a star selects. Without a qualifier it has each column of USING once, in the left side's place. */
    List<Select.Item> expand(Term.Star star) {
        if (!star.qualifier().isEmpty()) {
            return sidesOf(star).get(0).ownColumns();
        } else if (left == null) {
            return ownColumns();
        }
        List<Select.Item> items = new ArrayList<>();
        for (Select.Item item : left.expand(star)) {
            boolean changes = uses(item.name()) && join().keepsRight();
            items.add(changes ? new Select.Item(merged(item.name()), item.name(), false) : item);
        }
        ownColumns().stream().filter(item -> !uses(item.name())).forEach(items::add);
        return items;
    }

    Select.Join join() {
        return Objects.requireNonNull(from.join());
    }

    private List<Select.Item> ownColumns() {
        List<Select.Item> items = new ArrayList<>();
        for (String name : rows.columns()) {
            items.add(new Select.Item(new Term.Position(sides.size() - 1, items.size()), name, false));
        }
        return items;
    }

    /** The only side, or that of a join which the name's first part names. */
    private @Nullable Scope qualifiedSide(Term.Name name) {
        if (left == null) {
            return this;
        }
        return sides.stream()
                .filter(side -> !name.without(side.from.qualifier()).equals(name))
                .findFirst()
                .orElse(null);
    }

    private boolean uses(String name) {
        return left != null
                && join().using().stream()
                        .map(Term.Name::text)
                        .anyMatch(used -> rows.isOpenEnded()
                                ? used.equals(name)
                                : used.strip().equalsIgnoreCase(name.strip()));
    }

    /** A column of USING comes from a side that cannot be null. */
    private Term merged(String name) {
        Term ofLeft = left().resolveAmong(left().sides, name);
        if (!join().keepsRight()) {
            return ofLeft;
        }
        return join().keepsLeft() ? Term.Call.of("coalesce", ofLeft, own(name)) : own(name);
    }

    private Scope holder(List<Scope> asked, String name) {
        if (asked.size() == 1) {
            return asked.get(0);
        }
        List<Scope> holders = new ArrayList<>();
        for (Scope side : asked) {
            if (side.uses(name)) {
                holders.clear();
            }
            if (side.uses(name) || side.rows.knows(name) || side.rows.openness() == Openness.JSON) {
                holders.add(side);
            }
        }
        if (holders.size() > 1) {
            throw ambiguous(name, holders);
        }
        // An input with no header is empty, and accepts any name. So it is chosen only if no other side has the name.
        return holders.stream()
                .findFirst()
                .or(() -> asked.stream().filter(side -> side.rows.isOpenEnded()).findFirst())
                .orElseThrow(() -> Rows.unknown(
                        name,
                        asked.stream()
                                .flatMap(side -> side.rows.columns().stream())
                                .toList()));
    }

    private static SqlException ambiguous(String name, List<Scope> holders) {
        String choices = holders.stream()
                .map(side -> Names.quoted(side.from.qualifier()) + "." + Names.quoted(name))
                .collect(Collectors.joining(" or "));
        boolean json = holders.stream().anyMatch(side -> !side.rows.knows(name));
        return new SqlException(Names.quoted(name) + " could be " + choices + "; write one of those"
                + (json ? " in the join, since JSON can hold any field" : ""));
    }

    /** How open the most open of these sides is. */
    static Openness openness(List<Scope> sides) {
        return sides.stream()
                .map(side -> side.rows.openness())
                .max(Comparator.naturalOrder())
                .orElse(Openness.CLOSED);
    }
}

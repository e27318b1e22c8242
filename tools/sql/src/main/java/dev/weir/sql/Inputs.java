package dev.weir.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The streams and lookup tables of a script, by the names that it gives them. */
final class Inputs {
    final List<StreamRows> all = new ArrayList<>();
    /** The name in FROM that has been taken to mean the unnamed stream, if any. */
    private @Nullable String adopted;

    Inputs(List<SqlInput> inputs, SqlOptions options) {
        for (SqlInput input : inputs) {
            if (all.stream().anyMatch(other -> other.input.name.equals(input.name))) {
                throw new SqlException("two inputs are named '" + input.name + "'; give each a name of its own");
            }
            all.add(input.typed == null ? new InputRows(input, options) : new SchemaRows(input, input.typed, options));
        }
    }

    private String nameInScript(StreamRows rows) {
        return rows.input.name.isEmpty() && adopted != null ? adopted : rows.input.name;
    }

    boolean isOnlyUnnamed() {
        return all.size() == 1 && all.get(0).input.name.isEmpty();
    }

    /** The name is empty if the query has no FROM. */
    StreamRows read(String name) {
        StreamRows found = find(name);
        found.markRead();
        return found;
    }

    private StreamRows find(String name) {
        List<String> names = all.stream().map(rows -> rows.input.name).toList();
        int[] found = Names.matching(name, names);
        if (found.length == 1) {
            return all.get(found[0]);
        } else if (found.length > 1) {
            throw new SqlException(Names.quoted(name) + " matches several inputs; spell it exactly as one of them");
        }
        List<StreamRows> streams =
                all.stream().filter(rows -> !rows.input.lookup).toList();
        if (name.isEmpty()) {
            if (streams.size() != 1) {
                throw new SqlException("this SELECT needs a FROM that names its stream" + known(names));
            }
            return streams.get(0);
        }
        int unnamed = names.indexOf("");
        if (unnamed < 0 || (adopted != null && !adopted.equalsIgnoreCase(name))) {
            throw new SqlException(
                    "there is no stream, view or lookup table " + Names.quoted(name) + known(names)
                            + (adopted == null
                                    ? ""
                                    : "; the input with no name already answers to " + Names.quoted(adopted))
                            + ". A JOIN or a UNION of several inputs needs --stream NAME=INPUT for each, or --lookup NAME=FILE");
        }
        adopted = name;
        return all.get(unnamed);
    }

    private static String known(List<String> names) {
        String listed = names.stream()
                .filter(name -> !name.isEmpty())
                .map(Names::quoted)
                .collect(Collectors.joining(", "));
        return listed.isEmpty() ? "" : "; the inputs are " + listed;
    }

    List<ScriptPlan.OfInput> plans() {
        List<ScriptPlan.OfInput> plans =
                all.stream().map(rows -> rows.plan(nameInScript(rows))).toList();
        if (plans.stream().anyMatch(ScriptPlan.OfInput::usesProcessingTime)
                && plans.stream().anyMatch(plan -> plan.timeColumn() != null)) {
            throw new SqlException("one stream goes by processing_time and another by a column,"
                    + " and an engine has one kind of time; use the same kind for all");
        }
        return plans;
    }
}

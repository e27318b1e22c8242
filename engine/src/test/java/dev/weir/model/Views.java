package dev.weir.model;

import dev.weir.Query;
import dev.weir.Relation;
import java.util.HashMap;
import java.util.Map;

/** Builds the relations of one query. A step that is read twice is built once. */
final class Views {
    private final Map<Stage, Relation> built = new HashMap<>();
    private int names;

    Stage.Reading read(Stage stage) {
        if (!built.containsKey(stage)) {
            built.put(stage, stage.relation(this, "view" + ++names));
        }
        Relation aliased = built.get(stage).as("alias" + ++names);
        return new Stage.Reading(aliased, stage.columnsOf(aliased));
    }

    Stage.Draft from(Stage stage) {
        Stage.Reading reading = read(stage);
        return new Stage.Draft(Query.from(reading.relation()), reading.columns());
    }

    /** The stage's own SELECT if that is inline and has not gone past this clause, or else a new one that reads it. */
    Stage.Draft after(Stage stage, Stage.Clause last) {
        return stage.inline && stage.clause().compareTo(last) <= 0 ? stage.draft(this) : from(stage);
    }
}

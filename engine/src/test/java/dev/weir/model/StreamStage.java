package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Reject;
import dev.weir.Relation;
import java.util.List;
import java.util.Map;

/** A stream, or a lookup table, whose changes {@link LookupStage} reads from the script itself. */
final class StreamStage extends Stage {
    final Feed feed;

    StreamStage(Feed feed) {
        this.feed = feed;
    }

    @Override
    List<Stage> inputs() {
        return List.of();
    }

    @Override
    List<Column> timeColumns() {
        return feed.stream().isLookupTable() ? List.of() : Column.TIMES;
    }

    @Override
    Clause clause() {
        return Clause.FROM;
    }

    @Override
    Draft draft(Views views) {
        return views.from(this);
    }

    @Override
    Relation relation(Views views, String name) {
        return feed.stream();
    }

    @Override
    Map<Column, Expr> columnsOf(Relation relation) {
        return Column.each(column -> relation.column(feed.fields().get(column)));
    }

    @Override
    void use(DataflowModel model, Use use) {}

    @Override
    History history(DataflowModel model) {
        model.tape.malformed(feed).forEach(event -> model.rejects.add(event, Reject.Reason.MALFORMED));
        return model.tape.of(feed);
    }

    @Override
    public String toString() {
        return feed.stream().name();
    }
}

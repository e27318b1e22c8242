package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Reject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Keeps the first row of each identity. Only one that reads a stream can forget. */
final class DedupStage extends Stage {
    /** What the identity is, and when it is forgotten. */
    enum Kind {
        FOR_EVER(List.of(Column.K, Column.V)),
        BY_TIME(List.of(Column.U, Column.K)),
        WITHIN_WATERMARK(List.of(Column.K));

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Column> identity;

        Kind(List<Column> identity) {
            this.identity = identity;
        }
    }

    private final Stage input;
    private final Kind kind;

    DedupStage(Stage input, Kind kind) {
        this.input = input;
        this.kind = kind;
    }

    @Override
    List<Stage> inputs() {
        return List.of(input);
    }

    @Override
    List<Column> timeColumns() {
        return input.timeColumns();
    }

    @Override
    Clause clause() {
        return Clause.DEDUP;
    }

    @Override
    Draft draft(Views views) {
        Draft draft = views.after(input, Clause.WHERE);
        Expr[] identity = kind.identity.stream().map(draft.columns()::get).toArray(Expr[]::new);
        if (kind == Kind.WITHIN_WATERMARK) {
            draft.builder().dedupWithinWatermark(identity);
        } else {
            draft.builder().dedup(identity);
        }
        return draft;
    }

    private Use ofInput(Use use) {
        return use.and(
                kind == Kind.FOR_EVER ? kind.identity : List.of(Column.U, Column.K), kind != Kind.FOR_EVER, false);
    }

    @Override
    void use(DataflowModel model, Use use) {
        model.use(input, ofInput(use));
    }

    @Override
    History history(DataflowModel model) {
        History before = model.history(input);
        List<Fact> kept = new ArrayList<>();
        for (Fact fact : before.facts()) {
            if (model.judgeOnArrival(this, fact, ofInput(Use.NONE), this::ofInput)) {
                continue;
            }
            if (kind != Kind.FOR_EVER && fact.behind()) {
                model.rejects.add(fact, Reject.Reason.LATE);
                continue;
            }
            List<Fact> rivals = kept.stream()
                    .filter(first -> first.get(kind.identity).equals(fact.get(kind.identity)))
                    .filter(first -> !isForgotten(first, before, fact.moment()))
                    .toList();
            if (rivals.isEmpty()) {
                kept.add(fact);
            } else {
                Fact.first(List.of(rivals.get(0), fact), Comparator.comparingInt(Fact::moment));
            }
        }
        return new History(kept, before.watermarks());
    }

    private boolean isForgotten(Fact first, History before, int moment) {
        return kind == Kind.WITHIN_WATERMARK
                && before.watermark(Column.U, moment - 1)
                        > first.time(Column.U)
                                + ((StreamStage) input).feed.options().delay();
    }

    @Override
    boolean remembersKeys() {
        return kind == Kind.FOR_EVER || super.remembersKeys();
    }

    @Override
    public String toString() {
        return "dedup(" + input + ", " + kind + ")";
    }
}

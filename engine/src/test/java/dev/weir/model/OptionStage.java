package dev.weir.model;

import dev.weir.Query;
import java.time.Duration;
import java.util.List;

/**
 * A window with an option that {@link Model} knows for one stream only. Over a dataflow its rows are compared only between
 * runs.
 */
final class OptionStage extends Stage {
    /** All but the first are for the last step. */
    enum Option {
        FILL,
        TRIGGER_EVERY_EVENT,
        TRIGGER_BY_CLOCK,
        COMPLETE,
        ALLOWED_LATENESS
    }

    private final GridStage window;
    private final Option option;
    private final long span;

    OptionStage(GridStage window, Option option, long span) {
        this.window = window;
        this.option = option;
        this.span = span;
    }

    @Override
    List<Stage> inputs() {
        return List.of(window);
    }

    @Override
    List<Column> timeColumns() {
        return window.timeColumns();
    }

    @Override
    Clause clause() {
        return Clause.GROUP_BY;
    }

    @Override
    Draft draft(Views views) {
        Draft draft = window.draft(views);
        Query.Builder builder = switch (option) {
            case FILL -> draft.builder().fill(Duration.ofNanos(span));
            case TRIGGER_EVERY_EVENT -> draft.builder().triggerEveryEvent();
            case TRIGGER_BY_CLOCK -> draft.builder().triggerEvery(Duration.ofNanos(2 * Timescale.TICK));
            case COMPLETE -> draft.builder().mode(Query.Mode.COMPLETE);
            case ALLOWED_LATENESS -> draft.builder().allowedLateness(Duration.ofNanos(span));
        };
        return new Draft(builder, draft.columns());
    }

    @Override
    void use(DataflowModel model, Use use) {
        model.use(window, use);
    }

    @Override
    History history(DataflowModel model) {
        throw new Unspecified("the model of a dataflow has no " + option);
    }

    boolean keepsEveryWindow() {
        return option == Option.COMPLETE;
    }

    @Override
    public String toString() {
        return option + " " + span + " " + window;
    }
}

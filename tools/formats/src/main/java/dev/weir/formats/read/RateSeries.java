package dev.weir.formats.read;

import dev.weir.Source.Position;
import java.util.List;

/** The input {@code rate:N}. After a restart its values count on, and its times start from the clock. */
final class RateSeries implements Series {
    static final String PREFIX = "rate:";

    private final String name;
    private final double rowsPerSecond;
    private final InputOptions options =
            InputOptions.builder().mentioned(List.of("value")).build();
    private final boolean waits;
    private RecordReader reader;

    RateSeries(String name, InputOptions.Mode mode) {
        this.name = name;
        String rate = name.substring(PREFIX.length());
        rowsPerSecond = rate.matches("\\d{1,9}(\\.\\d{1,9})?") ? Double.parseDouble(rate) : 0;
        if (rowsPerSecond == 0) {
            throw new IllegalArgumentException(name + " needs a number of rows a second above 0, as in rate:100");
        }
        waits = mode != InputOptions.Mode.AVAILABLE_NOW;
        reader = startAt(0);
    }

    @Override
    public RecordReader current() {
        return reader;
    }

    @Override
    public boolean resume(Context context, Position head, Position position) {
        reader = startAt(Math.max(0, position.line() - 1));
        return true;
    }

    @Override
    public Turn turn(Position head, Position position) {
        return waits ? Turn.NOTHING_NOW : Turn.EXHAUSTED;
    }

    @Override
    public void show(AmbiguityResolver resolver) {}

    @Override
    public Inputs.Progress progress() {
        return new Inputs.Progress(0, -1);
    }

    @Override
    public void close() {}

    private RecordReader startAt(long value) {
        RecordReader started = new RecordReader(name, new RateBytes(rowsPerSecond, value), options);
        started.layout();
        started.addLines(value);
        return started;
    }
}

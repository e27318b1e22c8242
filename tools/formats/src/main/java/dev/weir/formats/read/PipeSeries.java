package dev.weir.formats.read;

import dev.weir.Source.Position;
import dev.weir.formats.internal.bytes.PipeBytes;
import dev.weir.formats.internal.bytes.Signal;

/**
 * Standard input or a named pipe. After a restart, a stream that begins as the earlier one did is taken for the same
 * data sent again, and what had been read is skipped. Any other stream continues the source.
 */
final class PipeSeries implements Series {
    private final PipeBytes bytes;
    private final RecordReader reader;
    private final Signal signal;

    PipeSeries(String name, PipeBytes.Opener opener, InputOptions options, Signal signal) {
        this.signal = signal;
        bytes = new PipeBytes(name, opener, signal);
        reader = new RecordReader(name, bytes, options);
    }

    @Override
    public RecordReader current() {
        return reader;
    }

    @Override
    public boolean resume(Context context, Position head, Position position) {
        if (position.offset() == 0 || !reader.beginsWith(head, signal)) {
            return false;
        }
        String difference = reader.skipTo(position, context.layout(), signal);
        if (difference != null && !signal.isStopped()) {
            throw new InputException(reader.name + " begins like the input that this state has read, but " + difference
                    + ". Send the same data again, or only what is new.");
        }
        return true;
    }

    @Override
    public Turn turn(Position head, Position position) {
        return reader.hasEnded() ? Turn.EXHAUSTED : Turn.NOTHING_NOW;
    }

    @Override
    public void show(AmbiguityResolver resolver) {
        reader.readAhead();
        resolver.look(reader.buffered(), signal);
    }

    @Override
    public Inputs.Progress progress() {
        return new Inputs.Progress(bytes.bytesRead(), -1);
    }

    @Override
    public void close() {
        reader.close();
    }
}

package dev.weir.formats.write;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that belongs to the caller. */
record StreamOutput(OutputStream out, Turn turn) implements Output {
    @Override
    public boolean open() {
        return turn.hasHeader();
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        try {
            out.write(bytes.array(), 0, bytes.length());
        } catch (IOException e) {
            throw Failures.writing("the output", e);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            out.flush();
        } catch (IOException e) {
            throw Failures.writing("the output", e);
        }
    }

    @Override
    public void close() {}
}

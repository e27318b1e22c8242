package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;

/** A device or a named pipe, which keeps no bytes and which any number of runs may share. */
record DeviceOutput(OpenFile file, Turn turn) implements Output {
    @Override
    public boolean open() throws IOException {
        file.open(WRITE);
        return turn.hasHeader();
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        file.write(bytes.view());
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        file.close();
    }
}

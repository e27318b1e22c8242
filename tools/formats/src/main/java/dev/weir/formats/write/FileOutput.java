package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;

/** A file that is written from its start. */
record FileOutput(OpenFile file) implements Output {
    @Override
    public boolean open() throws IOException {
        file.open(CREATE, WRITE, TRUNCATE_EXISTING);
        return true;
    }

    @Override
    public void write(Bytes bytes) throws IOException {
        file.write(bytes.view());
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        file.close();
    }
}

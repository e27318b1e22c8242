package dev.weir.flink.internal.job;

import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.flink.core.fs.Path;

/** A file of any of Flink's file systems, opened for the same reader as the command line's. */
record OpenFile(String name, Inputs inputs, InputStream stream) implements Closeable {
    static OpenFile of(Path file, InputOptions.Builder reading) throws IOException {
        if ("file".equals(file.toUri().getScheme())) {
            String name = file.toUri().getPath();
            return new OpenFile(name, Inputs.open(List.of(name), reading.build()), InputStream.nullInputStream());
        }
        InputStream stream = file.getFileSystem().open(file);
        return new OpenFile(
                file.toString(),
                Inputs.open(List.of("-"), reading.standardInput(stream).build()),
                stream);
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            inputs.close();
        }
    }
}

package dev.weir.formats.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * Reads Parquet files, so that this module needs no Parquet library. {@code ParquetInput::jsonLines} in weir-parquet is
 * an implementation. It is called, and its stream is read, on the thread that reads the input.
 */
@FunctionalInterface
public interface ParquetOpener {
    /**
     * The file's rows as JSON Lines, the same bytes each time.
     *
     * @param progress is told about how many of the file's bytes are done
     */
    InputStream jsonLines(Path file, LongConsumer progress) throws IOException;
}

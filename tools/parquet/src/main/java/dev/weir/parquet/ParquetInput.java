package dev.weir.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * Reads Parquet files.
 *
 * <pre>{@code
 * Inputs.open(List.of("trades.parquet"), InputOptions.builder().parquet(ParquetInput::jsonLines).build())
 * }</pre>
 */
public final class ParquetInput {
    private ParquetInput() {}

    /**
     * The file's rows as JSON Lines in UTF-8, with the same bytes on every reading, so that a position in them can be
     * found again. It holds one row group in memory. Damage is an {@link IOException}.
     *
     * @param progress is told about how many of the file's bytes are done
     */
    public static InputStream jsonLines(Path file, LongConsumer progress) throws IOException {
        return JsonLines.open(file, progress);
    }
}

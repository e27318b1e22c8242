package dev.weir.formats.internal.bytes;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;

/** Knows a Parquet file by its first and last bytes, whatever its name. */
public final class ParquetMagic {
    private static final String MAGIC = "PAR1";

    /** The first page's header follows, so a CSV column named PAR1 does not match. */
    private static final String START = MAGIC + "\u0015";

    private ParquetMagic() {}

    static boolean begins(RandomAccessFile file) throws IOException {
        return read(file, 0, START.length()).equals(START);
    }

    /** Whether the few bytes that it has so far could be Parquet's. */
    static boolean mayBegin(RandomAccessFile file) throws IOException {
        return file.length() < START.length() && START.startsWith(read(file, 0, START.length()));
    }

    /** The footer is written last, and nothing can be read without it. */
    static boolean hasFooter(RandomAccessFile file) throws IOException {
        return read(file, Math.max(1, file.length() - MAGIC.length()), MAGIC.length())
                .equals(MAGIC);
    }

    private static String read(RandomAccessFile file, long offset, int most) throws IOException {
        byte[] bytes = new byte[most];
        file.seek(offset);
        int length = Math.max(0, file.read(bytes));
        file.seek(0);
        return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
    }
}

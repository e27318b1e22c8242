package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.FileBytes;
import dev.weir.formats.internal.bytes.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells files apart by what they hold now, once decompressed. An archive that is still being written is cut short. */
record Contents(@Nullable ParquetOpener parquet) {
    /** A file that cannot be read goes by its size. The fault is reported if its turn comes to be read. */
    String fingerprint(Path file) throws IOException {
        try (FileBytes bytes = open(file)) {
            fill(bytes, new byte[Fingerprint.BYTES]);
            return bytes.fingerprint.text();
        } catch (IOException unreadable) {
            return "unreadable:" + Files.size(file);
        }
    }

    /** Whether one file begins with all that the other holds, as far as the first so many bytes show. */
    boolean beginsWith(Path file, Path beginning, long mostBytes) throws IOException {
        byte[] expected = new byte[Fingerprint.BYTES];
        byte[] actual = new byte[Fingerprint.BYTES];
        try (FileBytes whole = open(file);
                FileBytes part = open(beginning)) {
            for (long done = 0; done < mostBytes; done += expected.length) {
                int count = fill(part, expected);
                if (fill(whole, actual) < count || !Arrays.equals(expected, 0, count, actual, 0, count)) {
                    return false;
                }
                if (count < expected.length) {
                    break;
                }
            }
            return true;
        }
    }

    private FileBytes open(Path file) throws IOException {
        return new FileBytes(file, true, true, parquet == null ? null : parquet::jsonLines);
    }

    private static int fill(FileBytes bytes, byte[] into) throws IOException {
        int filled = 0;
        while (filled < into.length) {
            int count = bytes.read(into, filled, into.length - filled);
            if (count <= 0) {
                break;
            }
            filled += count;
        }
        return filled;
    }
}

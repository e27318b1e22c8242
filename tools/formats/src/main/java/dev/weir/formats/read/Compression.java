package dev.weir.formats.read;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Knows compressed data by its first two bytes, whatever its name. Each library loads only when it is needed. */
enum Compression {
    NONE,
    GZIP,
    ZSTD,
    XZ;

    static final int MAGIC_BYTES = 2;
    private static final int BUFFER_BYTES = 64 << 10;

    static Compression of(int first, int second, String name) {
        int magic = (first & 0xFF) << 8 | (second & 0xFF);
        return switch (magic) {
            case 0x1F8B -> GZIP;
            case 0x28B5 -> ZSTD;
            case 0xFD37 -> XZ;
            // A parallel compressor begins with a frame to be skipped, whose first bytes could be text.
            default -> (magic & 0xF0FF) == 0x502A && name.endsWith(".zst") ? ZSTD : NONE;
        };
    }

    InputStream open(InputStream compressed) throws IOException {
        return switch (this) {
            case NONE -> compressed;
            case GZIP -> new GZIPInputStream(new AlwaysAvailable(compressed), BUFFER_BYTES);
            case ZSTD -> Zstd.open(compressed);
            case XZ -> Xz.open(compressed);
        };
    }

    /** Java's gzip looks for another member only if bytes are available, and so would cut a slow pipe short. */
    private static final class AlwaysAvailable extends FilterInputStream {
        AlwaysAvailable(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 1;
        }
    }

    private static final class Zstd {
        static InputStream open(InputStream compressed) throws IOException {
            return new ZstdInputStreamNoFinalizer(compressed);
        }
    }

    private static final class Xz {
        static InputStream open(InputStream compressed) throws IOException {
            long halfOfHeapKib = Math.min(Runtime.getRuntime().maxMemory() >> 11, Integer.MAX_VALUE);
            return new XZInputStream(new BufferedInputStream(compressed, BUFFER_BYTES), (int) halfOfHeapKib);
        }
    }
}

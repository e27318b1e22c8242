package dev.weir.formats.internal.bytes;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Knows compressed data by its first bytes, whatever its name. Each library loads only when it is needed. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD,
    XZ,
    ZIP;

    static final int MAGIC_BYTES = 2;
    private static final int BUFFER_BYTES = 64 << 10;

    /** Whether two more bytes are needed to decide. A zip archive begins with PK, but so can a CSV header. */
    static boolean mayBeZip(byte[] head) {
        return head.length >= 2 && head[0] == 'P' && head[1] == 'K';
    }

    static Compression of(byte[] head, String name) {
        if (head.length < MAGIC_BYTES) {
            return NONE;
        }
        int first = head[0];
        int second = head[1];
        int magic = (first & 0xFF) << 8 | (second & 0xFF);
        return switch (magic) {
            case 0x1F8B -> GZIP;
            case 0x28B5 -> ZSTD;
            case 0xFD37 -> XZ;
            case 0x504B -> head.length >= 4 && head[2] == 3 && head[3] == 4 ? ZIP : NONE;
            // pzstd begins with a skippable frame, whose first bytes could be text, so the name has to confirm it.
            default -> (magic & 0xF0FF) == 0x502A && name.endsWith(".zst") ? ZSTD : NONE;
        };
    }

    InputStream open(InputStream compressed) throws IOException {
        return switch (this) {
            case NONE -> compressed;
            case GZIP -> new GZIPInputStream(new AlwaysAvailable(compressed), BUFFER_BYTES);
            case ZSTD -> Zstd.open(compressed);
            case XZ -> Xz.open(compressed);
            case ZIP -> new OnlyEntry(compressed);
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

    /** An archive that holds something else than one file. */
    static final class WrongContent extends IOException {
        WrongContent(String why) {
            super(why);
        }
    }

    /** The one file of a zip archive. Folders, and the notes that macOS adds, do not count. */
    private static final class OnlyEntry extends FilterInputStream {
        private final InputStream archive;
        private boolean ended;

        OnlyEntry(InputStream archive) throws IOException {
            super(new ZipInputStream(new BufferedInputStream(archive, BUFFER_BYTES), StandardCharsets.ISO_8859_1));
            this.archive = archive;
            ZipEntry first = nextFile();
            if (first == null) {
                throw new EOFException("the zip archive has no file");
            }
            if (first.getName().matches("\\[Content_Types].xml|mimetype|(_rels|docProps|xl)/.*")) {
                throw new WrongContent("it is a workbook. Save it as CSV");
            }
        }

        private @Nullable ZipEntry nextFile() throws IOException {
            ZipEntry entry;
            do {
                entry = ((ZipInputStream) in).getNextEntry();
            } while (entry != null
                    && (entry.isDirectory() || entry.getName().matches("__MACOSX/.*|(.*/)?\\.DS_Store")));
            return entry;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = ended ? ByteSource.END : in.read(into, offset, length);
            if (count == ByteSource.END && !ended) {
                if (nextFile() != null) {
                    throw new WrongContent("it is a zip archive of several files. Unpack it, and name those");
                }
                ended = true;
                // Read the archive's central directory too, or a followed file would seem to have grown.
                archive.transferTo(OutputStream.nullOutputStream());
            }
            return count;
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

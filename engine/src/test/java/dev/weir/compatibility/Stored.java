package dev.weir.compatibility;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The state directories of each sample, one to an archive. Retention has deleted the early journal of a trimmed one. */
enum Stored {
    STOPPED(Moment.LAST_STOP, false),
    KILLED(Moment.KILL, false),
    STOPPED_TRIMMED(Moment.LAST_STOP, true),
    KILLED_TRIMMED(Moment.KILL, true);

    private static final byte[] HOLE = new byte[1 << 16];

    /** Where its journal ends. */
    final Moment moment;

    final boolean trimmed;

    Stored(Moment moment, boolean trimmed) {
        this.moment = moment;
        this.trimmed = trimmed;
    }

    /** The larger limit deletes nothing. It only makes the file that is being written smaller. */
    long retainBytes() {
        return trimmed ? 1 : 1 << 20;
    }

    void pack(Sample sample, Path state) throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive(sample)));
                Stream<Path> files = Files.walk(state)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(state.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    void unpack(Sample sample, Path state) throws IOException {
        try (var zip = new ZipInputStream(Files.newInputStream(archive(sample)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = state.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                copySparsely(zip, file);
            }
        }
    }

    /** The file that a killed writer leaves is some 60 MB, nearly all of it a hole. */
    private static void copySparsely(InputStream in, Path file) throws IOException {
        try (var out = new RandomAccessFile(file.toFile(), "rw")) {
            for (byte[] block = in.readNBytes(HOLE.length); block.length > 0; block = in.readNBytes(HOLE.length)) {
                if (Arrays.equals(block, HOLE)) {
                    out.seek(out.getFilePointer() + block.length);
                } else {
                    out.write(block);
                }
            }
            out.setLength(out.getFilePointer());
        }
    }

    private Path archive(Sample sample) {
        return sample.folder().resolve(name().toLowerCase(Locale.ROOT).replace('_', '-') + ".zip");
    }
}

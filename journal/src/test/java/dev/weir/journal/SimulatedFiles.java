package dev.weir.journal;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;

/** Files in memory, each as the system's cache has it and as the disk has it. */
final class SimulatedFiles {
    /** Smaller than a real one, so that small records tear too. */
    private static final int SECTOR_BYTES = 64;

    /** A file's content, whatever its name. */
    static final class Content {
        byte[] bytes = new byte[0];
        int size;
        long writtenNanos;
        private byte[] forced = new byte[0];

        void write(int position, byte[] source, int offset, int length) {
            resize(Math.max(size, position + length));
            System.arraycopy(source, offset, bytes, position, length);
        }

        void resize(int newSize) {
            if (newSize > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * newSize);
            } else if (newSize < size) {
                Arrays.fill(bytes, newSize, size, (byte) 0);
            }
            size = newSize;
        }

        void force() {
            forced = Arrays.copyOf(bytes, size);
        }

        private Content afterPowerCut(SplittableRandom random, double keptShare) {
            var left = new Content();
            left.size = random.nextDouble() < keptShare
                    ? size
                    : random.nextInt(Math.min(size, forced.length), Math.max(size, forced.length) + 1);
            left.bytes = Arrays.copyOf(forced, left.size);
            int common = Math.min(size, left.size);
            for (int sector = 0; sector < common; sector += SECTOR_BYTES) {
                if (random.nextDouble() < keptShare) {
                    System.arraycopy(bytes, sector, left.bytes, sector, Math.min(SECTOR_BYTES, common - sector));
                }
            }
            left.writtenNanos = writtenNanos;
            left.force();
            return left;
        }
    }

    private final Map<Path, Content> entries = new TreeMap<>();
    private final Map<Path, Content> forcedEntries = new TreeMap<>();

    Content get(Path file) throws NoSuchFileException {
        Content content = entries.get(file);
        if (content == null) {
            throw new NoSuchFileException(file.toString());
        }
        return content;
    }

    void put(Path file, Content content) {
        entries.put(file, content);
    }

    void remove(Path file) {
        entries.remove(file);
    }

    List<String> list(Path directory) {
        return entries.keySet().stream()
                .filter(file -> file.startsWith(directory))
                .map(file -> file.getFileName().toString())
                .toList();
    }

    void forceDirectory(Path directory) {
        forcedEntries.keySet().removeIf(file -> file.startsWith(directory));
        entries.forEach((file, content) -> {
            if (file.startsWith(directory)) {
                forcedEntries.put(file, content);
            }
        });
    }

    void cutPower(SplittableRandom random) {
        double keptShare = new double[] {0, 0.5, 0.9, 0.99}[random.nextInt(4)];
        var names = new TreeSet<>(entries.keySet());
        names.addAll(forcedEntries.keySet());
        for (Path name : names) {
            Content content = (random.nextDouble() < keptShare ? entries : forcedEntries).get(name);
            if (content == null) {
                entries.remove(name);
            } else {
                entries.put(name, content.afterPowerCut(random, keptShare));
            }
        }
        forcedEntries.clear();
        forcedEntries.putAll(entries);
    }
}

package dev.weir.journal;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Moves what a state directory holds into a directory inside it, so that a crash on the way leaves work that can be finished. */
final class SetAside {
    private static final String NAME = "set-aside-";

    private SetAside() {}

    private static Path draft(Layout layout) {
        return layout.root().resolve(NAME + "unfinished");
    }

    static boolean isUnfinished(Layout layout) {
        return Files.exists(draft(layout));
    }

    /** Moves the journal, the snapshots and the files that match the glob, and returns where they are now. */
    static Path move(Disk disk, Layout layout, String glob) throws IOException {
        Path draft = Files.createDirectories(draft(layout));
        disk.forceDirectory(layout.root());
        List<Path> parts = new ArrayList<>(List.of(layout.snapshots(), layout.journal()));
        try (DirectoryStream<Path> others = Files.newDirectoryStream(layout.root(), glob)) {
            others.forEach(parts::add);
        }
        for (Path part : parts) {
            Path moved = draft.resolve(part.getFileName());
            if (!Files.exists(moved)) {
                Files.move(part, moved);
            }
        }
        disk.forceDirectory(draft);
        int number = 1;
        while (Files.exists(layout.root().resolve(NAME + number))) {
            number++;
        }
        Path kept = Files.move(draft, layout.root().resolve(NAME + number));
        disk.forceDirectory(layout.root());
        return kept;
    }
}

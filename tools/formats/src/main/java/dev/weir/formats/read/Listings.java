package dev.weir.formats.read;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The latest listing of each directory, so that a thousand inputs side by side do not list it a thousand times. */
final class Listings {
    private final Map<Path, Folder> folders = new HashMap<>();

    Folder recent(Path directory) throws IOException {
        Folder folder = folders.get(directory);
        return folder == null || folder.isStale() ? fresh(directory) : folder;
    }

    Folder fresh(Path directory) throws IOException {
        Folder folder = new Folder(directory.toAbsolutePath());
        folders.put(directory, folder);
        return folder;
    }
}

package dev.weir.jdbc;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;

/** The driver unpacks its native library and deletes it at exit, which a killed process never reaches. This deletes it at once. */
final class SqliteLibrary {
    private static final String DIRECTORY = "org.sqlite.tmpdir";

    private static boolean loaded;

    private SqliteLibrary() {}

    static synchronized void load() throws SQLException, IOException {
        if (loaded) {
            return;
        }
        String given = System.getProperty(DIRECTORY);
        File own = Files.createTempDirectory(
                        Path.of(given != null ? given : System.getProperty("java.io.tmpdir")), "weir-sqlite")
                .toFile();
        // Windows refuses to delete a loaded library, so there the files stay until the exit, as the driver's own
        // would.
        own.deleteOnExit();
        System.setProperty(DIRECTORY, own.getPath());
        try {
            DriverManager.getConnection(Sqlite.PREFIX + ":memory:").close();
            loaded = true;
        } finally {
            if (given == null) {
                System.clearProperty(DIRECTORY);
            } else {
                System.setProperty(DIRECTORY, given);
            }
            Stream.of(Objects.requireNonNull(own.listFiles())).forEach(File::delete);
            own.delete();
        }
    }
}

package dev.weir.panel;

import com.sun.net.httpserver.Headers;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps other sites' pages out. Such a page can reach this server by pointing its own name at this address, which the
 * Host header shows, or by asking outright, which the Origin header shows.
 */
final class Gate {
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:.]+]|[^:\\[\\]]+)(:[0-9]{1,5})?");
    private static final Pattern IP_ADDRESS = Pattern.compile("\\[.*]|[0-9]{1,3}(\\.[0-9]{1,3}){3}");

    private final Set<String> names;

    Gate(List<String> names) {
        this.names = names.stream().map(Gate::lower).collect(Collectors.toSet());
    }

    void check(Headers headers) {
        List<String> hosts = headers.getOrDefault("Host", List.of());
        String host = hosts.size() == 1 ? lower(hosts.get(0)) : "";
        Matcher parts = HOST.matcher(host);
        if (!parts.matches() || !isOurs(parts.group(1))) {
            throw new Refusal(
                    Refusal.FORBIDDEN,
                    "this server does not go by the name '" + host
                            + "'; use its IP address, or give it that name (hostNames, --ui-host)");
        }
        for (String origin : headers.getOrDefault("Origin", List.of())) {
            if (!lower(origin).equals("http://" + host) && !lower(origin).equals("https://" + host)) {
                throw new Refusal(Refusal.FORBIDDEN, "requests from another site's page are refused");
            }
        }
    }

    private boolean isOurs(String name) {
        return name.equals("localhost")
                || names.contains(name)
                || IP_ADDRESS.matcher(name).matches();
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}

package dev.weir.flink.internal.job;

import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Kafka topic, and the properties of its clients. */
record Topic(String brokers, String name, Map<String, String> properties) {
    private static final Pattern NAME = Pattern.compile("kafka://([^/]+:\\d+)/([\\w.-]+)");

    static boolean isNamedBy(String name) {
        return name.startsWith("kafka:");
    }

    static Topic of(String name, Map<String, String> properties) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + name + "' is not of the form kafka://HOST:PORT/TOPIC");
        }
        return new Topic(parts.group(1), parts.group(2), properties);
    }

    Properties propertiesOver(Map<String, String> defaults) {
        Properties all = new Properties();
        defaults.forEach(all::setProperty);
        properties.forEach(all::setProperty);
        all.setProperty("bootstrap.servers", brokers);
        return all;
    }
}

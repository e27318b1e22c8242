-- Nexmark's queries in Weir's SQL. Each first column is an integer, which the benchmark sums.

-- q0 Every bid.
SELECT auction, bidder, price, ts, extra FROM bid;

-- q1 Prices in another currency.
SELECT auction, bidder, 0.908 * price, ts, extra FROM bid;

-- q2 The bids on some auctions.
SELECT auction, price FROM bid WHERE auction % 123 = 0;

-- q3 Who sells in three states. Bounded: the auction is within 10 s of its seller's arrival.
SELECT a.id, p.name, p.city, p.state
FROM auction a JOIN person p ON a.seller = p.id AND a.ts BETWEEN p.ts - INTERVAL '10' SECOND AND p.ts + INTERVAL '10' SECOND
WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA');

-- q4 The mean winning price of each category. Bounded: a bid is within 1 s of its auction's start.
SELECT category, avg(winning) FROM (
  SELECT a.category, max(b.price) AS winning
  FROM auction a JOIN bid b ON a.id = b.auction AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND AND b.ts <= a.expires
  GROUP BY a.id, a.category, a.ts) winners
GROUP BY category;

-- q5 The auctions with the most bids in the last 10 s, every 2 s.
SELECT auction, count(*) AS bids FROM bid GROUP BY auction, hop(ts, '2s', '10s')
QUALIFY rank() OVER (PARTITION BY window_start ORDER BY bids DESC) = 1;

-- q7 The highest bids of each 10 s.
SELECT b.auction, b.price, b.bidder, b.ts, b.extra
FROM bid b JOIN (SELECT window_end AS closed, max(price) AS highest FROM bid GROUP BY tumble(ts, '10s')) m
  ON b.price = m.highest AND b.ts BETWEEN m.closed - INTERVAL '10' SECOND AND m.closed;

-- q8 People who opened an auction in the 10 s in which they arrived.
SELECT p.id, p.name, p.began
FROM (SELECT id, name, window_start AS began FROM person GROUP BY id, name, tumble(ts, '10s')) p
JOIN (SELECT seller, window_start AS began FROM auction GROUP BY seller, tumble(ts, '10s')) a ON p.id = a.seller AND p.began = a.began;

-- q9 The winning bid of each auction. Bounded as q4.
SELECT a.id, a.item, a.description, a.initial_bid, a.reserve, a.ts, a.expires, a.seller, a.category, a.extra, b.price, b.ts, b.bidder, b.extra
FROM auction a JOIN bid b ON a.id = b.auction AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND AND b.ts <= a.expires
QUALIFY row_number() OVER (PARTITION BY a.id, a.ts ORDER BY b.price DESC, b.ts) = 1;

-- q10 Each bid with the date and the minute that would name its file. No engine writes the files.
SELECT auction, bidder, price, ts, extra, substr(CAST(ts AS VARCHAR), 1, 10), substr(CAST(ts AS VARCHAR), 12, 5) FROM bid;

-- q11 The bids of each bidder's sessions.
SELECT bidder, count(*), window_start, window_end FROM bid GROUP BY bidder, session(ts, '10s');

-- q12 The bids of each bidder in 10 s of the clock. The engine gives each event that as its time.
SELECT bidder, count(*) FROM bid GROUP BY bidder, tumble(ts, '10s');

-- q13 Each bid with a row of a table.
SELECT b.auction, b.bidder, b.price, b.ts, s.label FROM bid b JOIN side_input s ON b.auction % 10000 = s.id;

-- q14 Some arithmetic and text for the higher bids.
SELECT auction, bidder, 0.908 * price,
  CASE WHEN extract(hour FROM ts) BETWEEN 8 AND 18 THEN 'dayTime'
    WHEN extract(hour FROM ts) <= 6 OR extract(hour FROM ts) >= 20 THEN 'nightTime' ELSE 'otherTime' END,
  ts, extra, length(extra) - length(replace(extra, 'c', ''))
FROM bid WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000;

-- q15 Each day's bids, bidders and auctions, by the price's rank.
SELECT count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  count(DISTINCT bidder),
  count(DISTINCT bidder) FILTER (WHERE price < 10000),
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000),
  count(DISTINCT auction),
  count(DISTINCT auction) FILTER (WHERE price < 10000),
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT auction) FILTER (WHERE price >= 1000000),
  date_trunc('day', ts)
FROM bid GROUP BY date_trunc('day', ts);

-- q16 The same for each channel.
SELECT count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  count(DISTINCT bidder),
  count(DISTINCT bidder) FILTER (WHERE price < 10000),
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000),
  count(DISTINCT auction),
  count(DISTINCT auction) FILTER (WHERE price < 10000),
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT auction) FILTER (WHERE price >= 1000000),
  max(substr(CAST(ts AS VARCHAR), 12, 5)), channel, date_trunc('day', ts)
FROM bid GROUP BY channel, date_trunc('day', ts);

-- q17 Each auction's bids and prices for each day.
SELECT auction, date_trunc('day', ts), count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  min(price), max(price), avg(price), sum(price)
FROM bid GROUP BY auction, date_trunc('day', ts);

-- q18 Each bidder's last bid on each auction.
SELECT auction, bidder, last(price), last(channel), last(url), last(ts), last(extra) FROM bid GROUP BY bidder, auction;

-- q20 Each bid in one category with its auction. Bounded: the bid is within 1 s of the auction's start.
SELECT b.auction, b.bidder, b.price, b.channel, b.url, b.ts, b.extra,
  a.item, a.description, a.initial_bid, a.reserve, a.ts, a.expires, a.seller, a.category, a.extra
FROM bid b JOIN auction a ON b.auction = a.id AND b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts + INTERVAL '1' SECOND
WHERE a.category = 10;

-- q21 Each bid with the id of its channel.
SELECT auction, bidder, price, channel,
  CASE WHEN lower(channel) = 'apple' THEN '0' WHEN lower(channel) = 'google' THEN '1' WHEN lower(channel) = 'facebook' THEN '2'
    WHEN lower(channel) = 'baidu' THEN '3' ELSE regexp_extract(url, '(&|^)channel_id=([^&]*)', 2) END
FROM bid WHERE regexp_extract(url, '(&|^)channel_id=([^&]*)', 2) <> '' OR lower(channel) IN ('apple', 'google', 'facebook', 'baidu');

-- q22 The directories of each bid's URL.
SELECT auction, bidder, price, channel, split_part(url, '/', 4), split_part(url, '/', 5), split_part(url, '/', 6) FROM bid;

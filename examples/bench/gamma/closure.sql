create table edge as select i a, (i * i + k * 48271) % 1000003 % $n b from range($n) x(i), range(1, 3) y(k);
with recursive path(a, b) as (
  select a, b from edge
  union select path.a, edge.b from path join edge on path.b = edge.a)
select count(*) from path

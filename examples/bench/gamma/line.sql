create table edge as select i a, i + 1 b from range(1, $n + 1) x(i);
with recursive path(a, b) as (
  select a, b from edge
  union select path.a, edge.b from path join edge on path.b = edge.a)
select count(*) from path

\\ mnt160 from its definition, on PARI's own curves and Tate pairing. Elements are lists of integers:
\\ two for a point of the curve, four for a point of the twist.
p = 0xE3F367D542C82027F33DC5F3245769E676A5755D; B = 0xDABC0397E45200C4DF4CF67714DB64EB866BA034;
r = 0x6B455E0A014F1E30EAEF7300BD4BB4258290FC5; t = p + 1 - 34 * r;
i = ffgen(Mod(1, p) * ('x^2 + 2), 'i); w = ffgen(Mod(1, p) * ('x^4 + 2), 'w);
curve = ellinit([-3, B], p); twist = ellinit([-3 * i^2, B * i^3], i); big = ellinit([-3, B], w);

home(v) = if (#v == 2, curve, twist);
point(v) = if (#v == 2, Mod(v, p), [v[1] + v[2] * i, v[3] + v[4] * i]);
integers(P) = if (#P == 1, [], type(P[1]) == "t_INTMOD", lift(P), concat([Vecrev(c.pol, 2) | c <- P]));

\\ The point with this x whose y has an even first coordinate, or [] if there is none.
lift_x(v) =
{
  my(x = if (#v == 1, Mod(v[1], p), v[1] + v[2] * i), found);
  found = [integers([x, y]) | y <- ellordinate(if (#v == 1, curve, twist), x)];
  found = [P | P <- found, P[#v + 1] % 2 == 0];
  if (#found, found[1], []);
}
times(v, k) = integers(ellmul(home(v), point(v), k));

tate(u, v) = elltatepairing(big, u * w^0, [(v[1] + v[2] * w^2) / w^2, (v[3] + v[4] * w^2) / w^3], r)^((p^4 - 1) / r);
coordinates(f) = my(c = Vecrev(f.pol, 4)); [c[1], c[3], c[2], c[4]];
pairing(u, v) = coordinates(tate(u, v));
pairing_product(u, v, x, y) = coordinates(tate(u, v) * tate(x, y));

\\ A point of the twist of order 2.
two_torsion() = integers([polrootsmod('x^3 + twist.a4 * 'x + twist.a6)[1], 0 * i]);

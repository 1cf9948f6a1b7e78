-- Run once by the postgres image, on an empty volume: a database for each service, closed to the other.
\getenv orders_password ORDERS_DATABASE_PASSWORD
\getenv points_password POINTS_DATABASE_PASSWORD

CREATE ROLE orders LOGIN PASSWORD :'orders_password';
CREATE ROLE points LOGIN PASSWORD :'points_password';
CREATE DATABASE orders OWNER orders;
CREATE DATABASE points OWNER points;
REVOKE ALL ON DATABASE orders, points FROM PUBLIC;

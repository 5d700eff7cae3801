BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE base_waits (
	repository_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	job TEXT NOT NULL, 
	branch TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, pull, job), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE baselines (
	repository_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	job_id BIGINT NOT NULL, 
	digest BLOB NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, name), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "baselines" VALUES(6000000001,'6000001003:main:test',6000001004,X'57524231000000000DAE1804ABE02D10FD370019010FC72A8137F650410D105428D5907F115DC184E18F56A10D1010BB8B6FBEC1',1.79821660634898781777e+09);
CREATE TABLE chores (
	name TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "chores" VALUES('redeliver',1.79821660500484347341e+09);
INSERT INTO "chores" VALUES('prune',1.79821660500493741034e+09);
CREATE TABLE commands (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	pull BIGINT NOT NULL, 
	throttle TEXT NOT NULL, 
	done BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commands" VALUES(6000000001,'6000001010-0',1,'rerun maintainer',1,1.79821660538827180863e+09);
INSERT INTO "commands" VALUES(6000000001,'6000001018-0',2,'rerun maintainer',1,1.79821660594622611999e+09);
CREATE TABLE commits (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	pull BIGINT NOT NULL, 
	in_merge_queue BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, sha, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commits" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,0,1.79821660524887943265e+09);
INSERT INTO "commits" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,0,1.7982166058686656952e+09);
INSERT INTO "commits" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',3,0,1.79821660631525015831e+09);
CREATE TABLE deliveries (
	guid TEXT NOT NULL, 
	received BOOLEAN NOT NULL, 
	asked_again INTEGER NOT NULL, 
	asked_for BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (guid)
);
INSERT INTO "deliveries" VALUES('1d1855d8-7ab6-4223-9c38-b1678d23b0eb',1,0,NULL,1.79821660492775464062e+09);
INSERT INTO "deliveries" VALUES('029a9527-a3df-453e-9ab0-f758b4eecf97',1,0,NULL,1.79821660515622758864e+09);
INSERT INTO "deliveries" VALUES('6e5ca748-efdd-4d95-ac86-ccb32b793e07',1,0,NULL,1.79821660519795203207e+09);
INSERT INTO "deliveries" VALUES('4cea34c2-0622-4678-8b5f-b717748d3524',1,0,NULL,1.79821660520635509495e+09);
INSERT INTO "deliveries" VALUES('ae0a09e2-a037-450d-83c4-ae43432c5660',1,0,NULL,1798216605.372);
INSERT INTO "deliveries" VALUES('be18262e-2259-4f4b-9da1-45866f327748',1,0,NULL,1.79821660552145338061e+09);
INSERT INTO "deliveries" VALUES('d840bbcb-c5eb-4eb5-9616-e46e398cd1ee',1,0,NULL,1.79821660554982328417e+09);
INSERT INTO "deliveries" VALUES('2106a308-a73c-494b-a40b-b2c746892c49',1,0,NULL,1.79821660558158040042e+09);
INSERT INTO "deliveries" VALUES('faf0fc9a-3a7e-4925-a96f-6dbae53aface',1,0,NULL,1.79821660578315544124e+09);
INSERT INTO "deliveries" VALUES('ce314013-16f5-4cf2-aa63-6eab92ff9283',1,0,NULL,1.79821660581728696819e+09);
INSERT INTO "deliveries" VALUES('ebb349da-ad27-4556-a74b-f0402746bd10',1,0,NULL,1.79821660582795476912e+09);
INSERT INTO "deliveries" VALUES('cd2fc2c8-3b8a-450f-b943-dbbf05f625ce',1,0,NULL,1.79821660593086910242e+09);
INSERT INTO "deliveries" VALUES('9932773c-e162-48c3-af0f-2277db95612d',1,0,NULL,1.79821660606759262078e+09);
INSERT INTO "deliveries" VALUES('a2c25bf8-c44a-43ad-b3f5-4a824be6013b',1,0,NULL,1.79821660608028292653e+09);
INSERT INTO "deliveries" VALUES('6e56b867-bfb3-4818-ab3c-529305972090',1,0,NULL,1.79821660609617352483e+09);
INSERT INTO "deliveries" VALUES('184a1602-77b0-467c-a8df-3d6014b6614e',1,0,NULL,1.79821660621990919107e+09);
INSERT INTO "deliveries" VALUES('4ef3144c-cfa0-4b4d-8920-1515df897e99',1,0,NULL,1.79821660626359677319e+09);
INSERT INTO "deliveries" VALUES('b4d806ff-8045-4927-9cd3-b0957a3f762f',1,0,NULL,1.79821660627495861052e+09);
INSERT INTO "deliveries" VALUES('c9a31b98-8e20-4c5f-80b6-618327d987f0',1,0,NULL,1.79821660660478878021e+09);
INSERT INTO "deliveries" VALUES('20482d94-4dee-4505-97bc-ec1ac3ebd2ff',1,0,NULL,1.79821660665138959881e+09);
INSERT INTO "deliveries" VALUES('70d6d587-b797-4f0b-831b-8b92efe7a542',1,0,NULL,1.7982166066678271294e+09);
INSERT INTO "deliveries" VALUES('df13e059-40b7-48c6-b6b6-7d6238c75088',1,0,NULL,1.79821660670693111421e+09);
INSERT INTO "deliveries" VALUES('a3bffc6a-d603-4868-86e9-451fb4c159d3',1,0,NULL,1.79821660671876239773e+09);
INSERT INTO "deliveries" VALUES('e25e17cb-084d-4b7e-908a-54611a8a1c53',1,0,NULL,1.79821660673109936711e+09);
INSERT INTO "deliveries" VALUES('58ac63db-4e11-482d-8ac7-82e29ac683d3',1,0,NULL,1.79821660674266791345e+09);
INSERT INTO "deliveries" VALUES('3ffd29fc-2ccf-4fc8-877f-019c8be975d5',1,0,NULL,1.79821660675213813784e+09);
CREATE TABLE installations (
	id BIGINT NOT NULL, 
	paused_until DOUBLE NOT NULL, 
	next_write_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "installations" VALUES(6000000002,0.0,1.79821660638122868538e+09);
CREATE TABLE jobs (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	job_id BIGINT, 
	name TEXT NOT NULL, 
	url TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	sha TEXT NOT NULL, 
	pull BIGINT, 
	author TEXT NOT NULL, 
	from_fork BOOLEAN NOT NULL, 
	base TEXT, 
	at DOUBLE NOT NULL, 
	seconds DOUBLE NOT NULL, 
	rules_digest TEXT NOT NULL, 
	facts JSON NOT NULL, 
	diagnosis JSON NOT NULL, 
	gap TEXT, 
	tries INTEGER NOT NULL, 
	read_at DOUBLE NOT NULL, 
	verdict TEXT, 
	rerun_passed BOOLEAN, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES(6000000001,'a61042a703122c7da7a855b1',6000001008,'test','https://github.example/acme/app/actions/runs/6000001006/job/6000001008','failure','5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,'first',0,'main',1798216613.0,0.0,'723fc7c97615666a5652b872ede16c3c431b0e867af77449b7cb6529b541a65e','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"]}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery"}], "more_failures": false, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "warnings": []}',NULL,1,1.79821660528849697115e+09,'needs_fix',1);
INSERT INTO "jobs" VALUES(6000000001,'1927af6151f20508bc6ac8c0',6000001016,'test','https://github.example/acme/app/actions/runs/6000001014/job/6000001016','failure','1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,'second',0,'main',1798216627.0,0.0,'723fc7c97615666a5652b872ede16c3c431b0e867af77449b7cb6529b541a65e','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"]}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery"}], "more_failures": false, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "warnings": []}',NULL,1,1.79821660588777136797e+09,'needs_fix',1);
INSERT INTO "jobs" VALUES(6000000001,'5efd916e9348a46e0c40ae46',6000001024,'test','https://github.example/acme/app/actions/runs/6000001022/job/6000001024','failure','0cd3661967a75eeb82a63e763d7534ee981b5626',3,'third',0,'main',1798216641.0,0.0,'723fc7c97615666a5652b872ede16c3c431b0e867af77449b7cb6529b541a65e','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "rule": null, "title": null, "advice": null, "link": null, "signals": ["no rule knows it, but it is worded as an error", "it is absent from the passing log", "it is near the step''s exit"]}, "excerpt": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}, {"line": 11, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "failures": [{"fingerprint": "b105fb43b9b8918178c7", "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "test": null, "rule": null, "context": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "reproduce": null}], "more_failures": false, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [], "sure": false, "wrapper_only": false, "gate": false, "cancellation": null, "warnings": []}',NULL,1,1.79821660635726785666e+09,'needs_look',NULL);
CREATE TABLE pulls (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT, 
	head_label TEXT, 
	red BOOLEAN NOT NULL, 
	failed_jobs JSON NOT NULL, 
	writes INTEGER NOT NULL, 
	written_at DOUBLE NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	sweep_at DOUBLE, 
	PRIMARY KEY (repository_id, number), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "pulls" VALUES(6000000001,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','acme:change-1',1,'["test"]',3,1.7982166056936097145e+09,1.79821660558158040042e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,2,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','acme:change-2',1,'["test"]',3,1.7982166061379745007e+09,1.79821660609617352483e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,3,'0cd3661967a75eeb82a63e763d7534ee981b5626','acme:change-3',1,'["test"]',1,1.79821660638645172119e+09,1.79821660660478878021e+09,1.79821690660478878016e+09);
CREATE TABLE red_runs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	target_workflow BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "red_runs" VALUES(6000000001,6000001006,1,NULL,1.79821660522179961206e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001014,2,NULL,1.7982166058431158066e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001022,3,NULL,1.79821660629088211054e+09);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	installation BIGINT NOT NULL, 
	full_name TEXT NOT NULL, 
	default_branch TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	scan_passing BOOLEAN NOT NULL, 
	config BLOB, 
	config_path TEXT, 
	config_read_at DOUBLE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(installation) REFERENCES installations (id) ON DELETE CASCADE
);
INSERT INTO "repositories" VALUES(6000000001,6000000002,'acme/app','main',1.79821660675213813784e+09,0,X'726572756E3A207B656E61626C65643A2066616C73657D0A69676E6F72655F6A6F62733A205B646F63735D0A','.github/whyred.yml',0.0);
CREATE TABLE reruns (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	attempt INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	jobs JSON NOT NULL, 
	state TEXT NOT NULL, 
	command BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, attempt), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "reruns" VALUES(6000000001,6000001006,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','["test"]','started',6000001010,1.79821660542614436151e+09);
INSERT INTO "reruns" VALUES(6000000001,6000001014,1,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','["test"]','started',6000001018,1.79821660597303414341e+09);
CREATE TABLE runner_counts (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	counts JSON NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "runner_counts" VALUES(6000000001,6000001006,'{"ubuntu-latest": [2, 1]}',1798216620.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001014,'{"ubuntu-latest": [2, 1]}',1798216634.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001022,'{"ubuntu-latest": [1, 1]}',1798216641.0);
CREATE TABLE sightings (
	repository_id BIGINT NOT NULL, 
	job_key TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	failed_job BOOLEAN NOT NULL, 
	recovered BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, job_key, fingerprint), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "sightings" VALUES(6000000001,'a61042a703122c7da7a855b1','ca6cd6c9d7b737e5916c',1,1,1798216613.0);
INSERT INTO "sightings" VALUES(6000000001,'1927af6151f20508bc6ac8c0','ca6cd6c9d7b737e5916c',1,1,1798216627.0);
INSERT INTO "sightings" VALUES(6000000001,'5efd916e9348a46e0c40ae46','b105fb43b9b8918178c7',1,0,1798216641.0);
CREATE TABLE work (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	lock TEXT NOT NULL, 
	installation BIGINT NOT NULL, 
	priority INTEGER NOT NULL, 
	run_at DOUBLE NOT NULL, 
	running BOOLEAN NOT NULL, 
	payload TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "work" VALUES(1,'refresh:6000000001:3','refresh:6000000001:3',6000000002,20,1.79821660663332390781e+09,0,'{"task": "refresh", "key": "refresh:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "c9a31b98-8e20-4c5f-80b6-618327d987f0", "asked_at": 1798216606.6047888}');
INSERT INTO "work" VALUES(2,'check_config:6000000001:3','check_config:6000000001:3',6000000002,10,1.79821660662642312045e+09,0,'{"task": "check_config", "key": "check_config:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "c9a31b98-8e20-4c5f-80b6-618327d987f0", "asked_at": 1798216606.6047888}');
INSERT INTO "work" VALUES(3,'check_config:6000000001:4','check_config:6000000001:4',6000000002,10,1.7982166066544771195e+09,0,'{"task": "check_config", "key": "check_config:6000000001:4", "args": {"repository": 6000000001, "number": 4}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "20482d94-4dee-4505-97bc-ec1ac3ebd2ff", "asked_at": 1798216606.6513896}');
INSERT INTO "work" VALUES(4,'check_config:6000000001:5','check_config:6000000001:5',6000000002,10,1.7982166066700434685e+09,0,'{"task": "check_config", "key": "check_config:6000000001:5", "args": {"repository": 6000000001, "number": 5}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "70d6d587-b797-4f0b-831b-8b92efe7a542", "asked_at": 1798216606.6678271}');
INSERT INTO "work" VALUES(5,'locate_run:6000000001:6000002001','locate_run:6000000001:6000002001',6000000002,20,1.79821660670851802828e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001", "args": {"repository": 6000000001, "run_id": 6000002001}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "df13e059-40b7-48c6-b6b6-7d6238c75088", "asked_at": 1798216606.706931}');
INSERT INTO "work" VALUES(6,'locate_run:6000000001:6000002001:ended','locate_run:6000000001:6000002001:ended',6000000002,20,1.79821660672036695485e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001:ended", "args": {"repository": 6000000001, "run_id": 6000002001, "ended": true}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "a3bffc6a-d603-4868-86e9-451fb4c159d3", "asked_at": 1798216606.7187624}');
INSERT INTO "work" VALUES(7,'command:6000000001:6000003001:0','commands:4:6000000001',6000000002,40,1.79821660673287272449e+09,0,'{"task": "command", "key": "command:6000000001:6000003001:0", "args": {"repository": 6000000001, "number": 4, "comment_id": 6000003001, "index": 0, "login": "fourth", "to": "bot", "verb": "help", "argument": ""}, "lock": "commands:4:6000000001", "installation": 6000000002, "priority": 40, "attempt": 0, "delivery": "e25e17cb-084d-4b7e-908a-54611a8a1c53", "asked_at": 1798216606.7310994}');
INSERT INTO "work" VALUES(8,'locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5','locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5',6000000002,20,1.79821660674410557746e+09,0,'{"task": "locate_check", "key": "locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "args": {"repository": 6000000001, "sha": "64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "branch": "change-5", "numbers": [5]}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "58ac63db-4e11-482d-8ac7-82e29ac683d3", "asked_at": 1798216606.742668}');
INSERT INTO "work" VALUES(9,'read_config:6000000001:','read_config:6000000001:',6000000002,10,1.79821660675858139991e+09,0,'{"task": "read_config", "key": "read_config:6000000001:", "args": {"repository": 6000000001}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "3ffd29fc-2ccf-4fc8-877f-019c8be975d5", "asked_at": 1798216606.7521381}');
CREATE INDEX deliveries_by_time ON deliveries (at);
CREATE INDEX work_in_order ON work (running, priority DESC, id);
CREATE INDEX work_by_installation ON work (installation);
CREATE UNIQUE INDEX work_waiting ON work ("key") WHERE running = 0;
CREATE INDEX repositories_by_installation ON repositories (installation);
CREATE INDEX commands_by_pull ON commands (repository_id, pull, at);
CREATE INDEX commits_by_pull ON commits (repository_id, pull);
CREATE INDEX jobs_by_time ON jobs (repository_id, at);
CREATE INDEX pulls_by_head ON pulls (repository_id, head_label);
CREATE INDEX pulls_to_sweep ON pulls (sweep_at);
CREATE INDEX red_runs_by_pull ON red_runs (repository_id, pull);
CREATE INDEX reruns_by_commit ON reruns (repository_id, sha);
CREATE INDEX reruns_by_time ON reruns (repository_id, at);
CREATE INDEX sightings_by_time ON sightings (repository_id, fingerprint, at);
CREATE INDEX sightings_recovered ON sightings (repository_id, fingerprint, recovered, at);
COMMIT;

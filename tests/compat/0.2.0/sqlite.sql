BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE announced_runs (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	run_id BIGINT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, sha, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "announced_runs" VALUES(6000000001,'951670647cdcb4cc43d240a0e70ab91519d9eda6',6000001001,1798518135.0);
INSERT INTO "announced_runs" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',6000001006,1798518148.0);
INSERT INTO "announced_runs" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',6000001014,1798518162.0);
INSERT INTO "announced_runs" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',6000001022,1798518169.0);
INSERT INTO "announced_runs" VALUES(6000000001,'d772c69e7af4f43e17400b6289f045cf6422adb3',6000002001,1798518181.0);
CREATE TABLE backfills (
	repository_id BIGINT NOT NULL, 
	since DOUBLE NOT NULL, 
	reached DOUBLE NOT NULL, 
	runs INTEGER NOT NULL, 
	due_at DOUBLE, 
	PRIMARY KEY (repository_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backfills" VALUES(6000000001,1.79730853189261507987e+09,1.79730853189261507987e+09,0,NULL);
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
	at DOUBLE NOT NULL, versions JSON, 
	PRIMARY KEY (repository_id, name), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "baselines" VALUES(6000000001,'6000001003:main:test',6000001004,X'57524231000000000DAE1804ABE02D10FD370019010FC72A8137F650410D105428D5907F115DC184E18F56A10D1010BB8B6FBEC1',1.79851813514736628531e+09,'{}');
CREATE TABLE branch_jobs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	job_key TEXT NOT NULL, 
	workflow_id BIGINT NOT NULL, 
	job TEXT NOT NULL, 
	passed BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, job_key), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE branch_runs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	workflow_id BIGINT NOT NULL, 
	workflow TEXT NOT NULL, 
	sha TEXT NOT NULL, 
	url TEXT NOT NULL, 
	conclusion TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	ended_at DOUBLE NOT NULL, 
	listed BOOLEAN NOT NULL, 
	PRIMARY KEY (repository_id, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "branch_runs" VALUES(6000000001,6000001001,6000001003,'CI','951670647cdcb4cc43d240a0e70ab91519d9eda6','https://github.example/acme/app/actions/runs/6000001001','success',1798518133.0,1798518135.0,0);
CREATE TABLE chores (
	name TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "chores" VALUES('redeliver',1.79851813201167917257e+09);
INSERT INTO "chores" VALUES('watch',1.7985181321432759762e+09);
INSERT INTO "chores" VALUES('prune',1.79851813207510685915e+09);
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
INSERT INTO "commands" VALUES(6000000001,'6000001010-0',1,'rerun maintainer',1,1.79851813312067794793e+09);
INSERT INTO "commands" VALUES(6000000001,'6000001018-0',2,'rerun maintainer',1,1.79851813427808785439e+09);
CREATE TABLE commits (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	pull BIGINT NOT NULL, 
	in_merge_queue BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, sha, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commits" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,0,1.79851813224402761457e+09);
INSERT INTO "commits" VALUES(6000000001,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',0,0,1.79851813241247463232e+09);
INSERT INTO "commits" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,0,1.79851813388612914081e+09);
INSERT INTO "commits" VALUES(6000000001,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c',0,0,1.79851813403496623043e+09);
INSERT INTO "commits" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',3,0,1.79851813487226438528e+09);
INSERT INTO "commits" VALUES(6000000001,'0cd3661967a75eeb82a63e763d7534ee981b5626',0,0,1.7985181350180118084e+09);
INSERT INTO "commits" VALUES(6000000001,'35ee403ebb4eaa10f5f33b4835e7f9a480814d88',3,0,1.79851813534616804127e+09);
INSERT INTO "commits" VALUES(6000000001,'d772c69e7af4f43e17400b6289f045cf6422adb3',4,0,1.79851813537535643581e+09);
INSERT INTO "commits" VALUES(6000000001,'64da2c021dd5f07f3fb93c77e924f7e8461e7ea5',5,0,1.79851813539709472654e+09);
CREATE TABLE deliveries (
	guid TEXT NOT NULL, 
	received BOOLEAN NOT NULL, 
	asked_again INTEGER NOT NULL, 
	asked_for BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (guid)
);
INSERT INTO "deliveries" VALUES('257e99dd-23d7-438c-b753-d73ac8f72c67',1,0,NULL,1.79851813189261507987e+09);
INSERT INTO "deliveries" VALUES('e14ee99f-b007-459a-869d-73846edb0717',1,0,NULL,1.79851813218431735037e+09);
INSERT INTO "deliveries" VALUES('25bc2a60-6db2-41fb-9ebd-e041a84e1830',1,0,NULL,1.79851813224402761457e+09);
INSERT INTO "deliveries" VALUES('47483cdb-cea0-470b-b532-072b87f0b9b5',1,0,NULL,1.7985181323543150425e+09);
INSERT INTO "deliveries" VALUES('60917dbc-7cc3-402f-aa76-f356055cefcc',1,0,NULL,1.79851813237431454655e+09);
INSERT INTO "deliveries" VALUES('377a1b97-0eef-4c53-95cc-2b7ed2a86c5d',1,0,NULL,1.79851813309241032601e+09);
INSERT INTO "deliveries" VALUES('7d7ab48e-924e-4687-b8c0-350fff6e12e7',1,0,NULL,1.79851813347408533098e+09);
INSERT INTO "deliveries" VALUES('f7ab1c61-1244-476f-aa9f-dbc9208d0ff0',1,0,NULL,1.79851813351402354244e+09);
INSERT INTO "deliveries" VALUES('8d5d265b-6224-4143-8e0b-29f0ce955bff',1,0,NULL,1.79851813356078910825e+09);
INSERT INTO "deliveries" VALUES('6f7e8735-771c-4c28-8789-e9e93ff5a317',1,0,NULL,1.79851813388612914081e+09);
INSERT INTO "deliveries" VALUES('6735534a-1c5a-4aba-b014-d4cd2be079c8',1,0,NULL,1.79851813396883773808e+09);
INSERT INTO "deliveries" VALUES('11768e8d-ad37-49b2-b63d-233fef670956',1,0,NULL,1.79851813399681711201e+09);
INSERT INTO "deliveries" VALUES('7cdf2571-02b9-4b3c-8bc3-a82e26922105',1,0,NULL,1.79851813424556422234e+09);
INSERT INTO "deliveries" VALUES('c8e4c1c0-18da-402a-b9c2-f7557ce3b9f0',1,0,NULL,1.79851813455638909339e+09);
INSERT INTO "deliveries" VALUES('e967dcc8-eea4-4d76-a8f8-95d8830f4d25',1,0,NULL,1.79851813459001898766e+09);
INSERT INTO "deliveries" VALUES('0857411d-d799-4e93-8842-97e194775b68',1,0,NULL,1.79851813463291573518e+09);
INSERT INTO "deliveries" VALUES('6ca25bce-ad8f-4029-8228-2bf03fbed61d',1,0,NULL,1.79851813487226438528e+09);
INSERT INTO "deliveries" VALUES('f4aac3a8-1ebc-4e6c-a3dc-7f53d3a1a92f',1,0,NULL,1.79851813494933652874e+09);
INSERT INTO "deliveries" VALUES('75b393af-c2a2-4739-af82-b4537472bda2',1,0,NULL,1.79851813497618174555e+09);
INSERT INTO "deliveries" VALUES('19d1d530-f78c-43c9-8495-6d39fcac78f0',1,0,NULL,1.79851813534616804127e+09);
INSERT INTO "deliveries" VALUES('3e718a52-898d-4084-b71d-6b4612ae9f49',1,0,NULL,1.79851813537535643581e+09);
INSERT INTO "deliveries" VALUES('813a71fa-bc6d-4031-95a8-4ad535d1cafc',1,0,NULL,1.79851813539709472654e+09);
INSERT INTO "deliveries" VALUES('ab283110-1776-4903-809b-4e82b4c00c35',1,0,NULL,1.798518135439893961e+09);
INSERT INTO "deliveries" VALUES('7e09d14d-ed59-4d85-b63d-fbe37d306c2d',1,0,NULL,1.79851813545385503766e+09);
INSERT INTO "deliveries" VALUES('727514a2-82cd-4e65-88be-47283d86205f',1,0,NULL,1.79851813547221755984e+09);
INSERT INTO "deliveries" VALUES('731f6249-dfa2-404d-89f3-32650d16eb1e',1,0,NULL,1.79851813549182772632e+09);
INSERT INTO "deliveries" VALUES('436d2b3c-c9aa-4c40-a60e-dcf735d29fb2',1,0,NULL,1798518135.50234);
CREATE TABLE installations (
	id BIGINT NOT NULL, 
	paused_until DOUBLE NOT NULL, 
	next_write_at DOUBLE NOT NULL, permissions_changed_at DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "installations" VALUES(6000000002,0.0,1.79851813524299836153e+09,NULL);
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
	rerun_passed BOOLEAN, issue BIGINT, versions JSON, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES(6000000001,'a8ee4359b21d226d5a062bd6',6000001008,'test','https://github.example/acme/app/actions/runs/6000001006/job/6000001008','failure','5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d',1,'first',0,'main',1798518140.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 10}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851813285574245451e+09,'needs_fix',1,NULL,'{}');
INSERT INTO "jobs" VALUES(6000000001,'1db6b5479e08bbca0380f7c7',6000001016,'test','https://github.example/acme/app/actions/runs/6000001014/job/6000001016','failure','1310d2fb3999eb72c0b5523286f1a2e3364ba95c',2,'second',0,'main',1798518154.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "rule": null, "title": null, "advice": null, "link": null, "signals": ["a test failed", "it is near the step''s exit"], "veto": null}, "excerpt": [{"line": 10, "text": "=================================== FAILURES ==================================="}, {"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 15, "text": "=========================== short test summary info ============================"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s ========================="}, {"line": 18, "text": "Process completed with exit code 1."}], "brief": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 13, "text": "    check(result)"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}, {"line": 16, "text": "FAILED tests/test_app.py::test_delivery - AssertionError: assert ''pending'' == ''delivered''"}], "failures": [{"fingerprint": "ca6cd6c9d7b737e5916c", "text": "tests/test_app.py::test_delivery: AssertionError: assert ''pending'' == ''delivered''", "category": "test", "blame": "change", "test": "tests/test_app.py::test_delivery", "rule": null, "context": [{"line": 11, "text": "________________________________ test_delivery _________________________________"}, {"line": 12, "text": "tests/test_app.py:41: in test_delivery"}, {"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''"}], "reproduce": "pytest tests/test_app.py::test_delivery", "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": "tests/test_app.py", "path_line": 41, "line_in_step": 10}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": ["tests/test_app.py::test_delivery"], "flaky_tests": [], "reproduce": "pytest tests/test_app.py::test_delivery", "notes": [], "runners_up": [{"line": 14, "text": "E   AssertionError: assert ''pending'' == ''delivered''", "why_lost": "it is only output from the tests", "rule": null}, {"line": 17, "text": "========================= 1 failed, 12 passed in 0.52s =========================", "why_lost": "it is only output from the tests", "rule": "tests-failed"}], "sure": true, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851813413325071341e+09,'needs_fix',1,NULL,'{}');
INSERT INTO "jobs" VALUES(6000000001,'a95386b0a5766b1918c11efd',6000001024,'test','https://github.example/acme/app/actions/runs/6000001022/job/6000001024','failure','0cd3661967a75eeb82a63e763d7534ee981b5626',3,'third',0,'main',1798518168.0,0.0,'3f7d36feab8e19e10539ca44817f6bc90f0a568dd7a7658992499d0dcc9da180','{"name": "test", "conclusion": "failure", "steps": [["Run tests", "failure"]], "annotations": [], "self_hosted": false, "truncated": false}','{"outcome": "failed", "job": "test", "step": "Run tests", "truncated": false, "cause": {"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "rule": null, "title": null, "advice": null, "link": null, "signals": ["no rule knows it, but it is worded as an error", "it is near the step''s exit", "it is absent from the passing log"], "veto": null}, "excerpt": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}, {"line": 11, "text": "Process completed with exit code 1."}], "brief": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "failures": [{"fingerprint": "b105fb43b9b8918178c7", "text": "holidays.FeedError: the holiday feed returned an empty calendar", "category": "other", "blame": "unclear", "test": null, "rule": null, "context": [{"line": 10, "text": "holidays.FeedError: the holiday feed returned an empty calendar"}], "reproduce": null, "veto": null, "phase": null, "transient": false, "needs_secret": false, "in_compiler": false, "in_code": false, "only_in_report": false, "path": null, "path_line": null, "line_in_step": 4}], "more_failures": false, "errors_alike": 0, "recovered": [], "failed_tests": [], "flaky_tests": [], "reproduce": null, "notes": [], "runners_up": [], "sure": false, "wrapper_only": false, "gate": false, "cancellation": null, "step_paths": ["Run", "ci.sh"], "hang": null, "warnings": []}',NULL,1,1.79851813516154575341e+09,'needs_look',NULL,NULL,'{}');
CREATE TABLE marks (
	repository_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	login TEXT NOT NULL, 
	issue BIGINT, 
	note TEXT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, pull, kind, subject), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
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
INSERT INTO "pulls" VALUES(6000000001,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','acme:change-1',1,'["test"]',3,1.79851813369110774998e+09,1.79851813356078910825e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,2,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','acme:change-2',1,'["test"]',3,1798518134.74169,1.79851813463291573518e+09,NULL);
INSERT INTO "pulls" VALUES(6000000001,3,'0cd3661967a75eeb82a63e763d7534ee981b5626','acme:change-3',1,'["test"]',1,1.79851813525155043594e+09,1.79851813534616804127e+09,1.79851843534616804122e+09);
CREATE TABLE red_runs (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	pull BIGINT NOT NULL, 
	target_workflow BIGINT, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id, pull), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "red_runs" VALUES(6000000001,6000001006,1,NULL,1.79851813241247463232e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001014,2,NULL,1.79851813403496623043e+09);
INSERT INTO "red_runs" VALUES(6000000001,6000001022,3,NULL,1.7985181350180118084e+09);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	installation BIGINT NOT NULL, 
	full_name TEXT NOT NULL, 
	default_branch TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	scan_passing BOOLEAN NOT NULL, 
	config BLOB, 
	config_path TEXT, 
	config_read_at DOUBLE, check_enabled BOOLEAN, issues_enabled BOOLEAN, 
	PRIMARY KEY (id), 
	FOREIGN KEY(installation) REFERENCES installations (id) ON DELETE CASCADE
);
INSERT INTO "repositories" VALUES(6000000001,6000000002,'acme/app','main',1798518135.50234,0,X'726572756E3A207B656E61626C65643A2066616C73657D0A69676E6F72655F6A6F62733A205B646F63735D0A','.github/whyred.yml',0.0,0,0);
CREATE TABLE reruns (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	attempt INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	jobs JSON NOT NULL, 
	state TEXT NOT NULL, 
	command BIGINT, 
	at DOUBLE NOT NULL, by_author BOOLEAN, 
	PRIMARY KEY (repository_id, run_id, attempt), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "reruns" VALUES(6000000001,6000001006,1,'5c7e651ab2aeb5cc2cf9d3b1b16ebb8c07b65e6d','["test"]','started',6000001010,1.79851813322844338418e+09,0);
INSERT INTO "reruns" VALUES(6000000001,6000001014,1,'1310d2fb3999eb72c0b5523286f1a2e3364ba95c','["test"]','started',6000001018,1.79851813435889434813e+09,0);
CREATE TABLE runner_counts (
	repository_id BIGINT NOT NULL, 
	run_id BIGINT NOT NULL, 
	counts JSON NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, run_id), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "runner_counts" VALUES(6000000001,6000001006,'{"ubuntu-latest": [2, 1]}',1798518147.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001014,'{"ubuntu-latest": [2, 1]}',1798518161.0);
INSERT INTO "runner_counts" VALUES(6000000001,6000001022,'{"ubuntu-latest": [1, 1]}',1798518168.0);
CREATE TABLE set_aside (
	"key" TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE sightings (
	repository_id BIGINT NOT NULL, 
	job_key TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	failed_job BOOLEAN NOT NULL, 
	recovered BOOLEAN NOT NULL, 
	at DOUBLE NOT NULL, untouched BOOLEAN, 
	PRIMARY KEY (repository_id, job_key, fingerprint), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "sightings" VALUES(6000000001,'a8ee4359b21d226d5a062bd6','ca6cd6c9d7b737e5916c',1,1,1798518140.0,1);
INSERT INTO "sightings" VALUES(6000000001,'1db6b5479e08bbca0380f7c7','ca6cd6c9d7b737e5916c',1,1,1798518154.0,1);
INSERT INTO "sightings" VALUES(6000000001,'a95386b0a5766b1918c11efd','b105fb43b9b8918178c7',1,0,1798518168.0,1);
CREATE TABLE tracking_issues (
	repository_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	members JSON NOT NULL, 
	number BIGINT, 
	is_open BOOLEAN NOT NULL, 
	digest TEXT NOT NULL, 
	opened_at DOUBLE NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (repository_id, "key"), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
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
INSERT INTO "work" VALUES(1,'refresh:6000000001:3','refresh:6000000001:3',6000000002,20,1.79851813537153244022e+09,0,'{"task": "refresh", "key": "refresh:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "19d1d530-f78c-43c9-8495-6d39fcac78f0", "asked_at": 1798518135.346168, "crashes": 0}');
INSERT INTO "work" VALUES(2,'check_config:6000000001:3','check_config:6000000001:3',6000000002,10,1.79851813536369419099e+09,0,'{"task": "check_config", "key": "check_config:6000000001:3", "args": {"repository": 6000000001, "number": 3}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "19d1d530-f78c-43c9-8495-6d39fcac78f0", "asked_at": 1798518135.346168, "crashes": 0}');
INSERT INTO "work" VALUES(3,'check_config:6000000001:4','check_config:6000000001:4',6000000002,10,1.79851813538580060001e+09,0,'{"task": "check_config", "key": "check_config:6000000001:4", "args": {"repository": 6000000001, "number": 4}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "3e718a52-898d-4084-b71d-6b4612ae9f49", "asked_at": 1798518135.3753564, "crashes": 0}');
INSERT INTO "work" VALUES(4,'check_config:6000000001:5','check_config:6000000001:5',6000000002,10,1.79851813540188097953e+09,0,'{"task": "check_config", "key": "check_config:6000000001:5", "args": {"repository": 6000000001, "number": 5}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "813a71fa-bc6d-4031-95a8-4ad535d1cafc", "asked_at": 1798518135.3970947, "crashes": 0}');
INSERT INTO "work" VALUES(5,'locate_run:6000000001:6000002001','locate_run:6000000001:6000002001',6000000002,20,1.79851813544582295415e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001", "args": {"repository": 6000000001, "run_id": 6000002001}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "ab283110-1776-4903-809b-4e82b4c00c35", "asked_at": 1798518135.439894, "crashes": 0}');
INSERT INTO "work" VALUES(6,'locate_run:6000000001:6000002001:ended','locate_run:6000000001:6000002001:ended',6000000002,20,1.79851813546099972718e+09,0,'{"task": "locate_run", "key": "locate_run:6000000001:6000002001:ended", "args": {"repository": 6000000001, "run_id": 6000002001, "ended": true}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "7e09d14d-ed59-4d85-b63d-fbe37d306c2d", "asked_at": 1798518135.453855, "crashes": 0}');
INSERT INTO "work" VALUES(7,'command:6000000001:6000003001:0','commands:4:6000000001',6000000002,40,1.79851813547693920132e+09,0,'{"task": "command", "key": "command:6000000001:6000003001:0", "args": {"repository": 6000000001, "number": 4, "comment_id": 6000003001, "index": 0, "login": "fourth", "to": "bot", "verb": "help", "argument": "", "said_at": 1798518182.0}, "lock": "commands:4:6000000001", "installation": 6000000002, "priority": 40, "attempt": 0, "delivery": "727514a2-82cd-4e65-88be-47283d86205f", "asked_at": 1798518135.4722176, "crashes": 0}');
INSERT INTO "work" VALUES(8,'locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5','locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5',6000000002,20,1.79851813549460244181e+09,0,'{"task": "locate_check", "key": "locate_check:6000000001:64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "args": {"repository": 6000000001, "sha": "64da2c021dd5f07f3fb93c77e924f7e8461e7ea5", "branch": "change-5", "numbers": [5]}, "lock": null, "installation": 6000000002, "priority": 20, "attempt": 0, "delivery": "731f6249-dfa2-404d-89f3-32650d16eb1e", "asked_at": 1798518135.4918277, "crashes": 0}');
INSERT INTO "work" VALUES(9,'read_config:6000000001:','read_config:6000000001:',6000000002,10,1.7985181355073366165e+09,0,'{"task": "read_config", "key": "read_config:6000000001:", "args": {"repository": 6000000001}, "lock": null, "installation": 6000000002, "priority": 10, "attempt": 0, "delivery": "436d2b3c-c9aa-4c40-a60e-dcf735d29fb2", "asked_at": 1798518135.50234, "crashes": 0}');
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
CREATE INDEX branch_runs_by_workflow ON branch_runs (repository_id, workflow_id, at);
CREATE INDEX branch_jobs_by_job ON branch_jobs (repository_id, workflow_id, job, at);
CREATE INDEX branch_jobs_by_key ON branch_jobs (repository_id, job_key);
COMMIT;

//! Secrets are masked, and hidden characters are shown.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_model::{counted, mask_secrets, split_login, visible};

/// `§` stands for the secret.
const WITH_SECRETS: &[&str] = &[
    r#"curl -X DELETE -H "Authorization: Bearer §" https://api.example/v1/users/7"#,
    "curl -H 'authorization:token §' api.example",
    "curl -H 'X-Api-Key: §' -H 'PRIVATE-TOKEN: §' -H X-Auth-Key:§ api.example",
    "curl -H 'Cookie: §' -b '§' api.example",
    "curl -sS -u admin:§ api.example",
    "curl -X POST \\\n  --user 'admin:§' api.example",
    "psql postgres://app:§@db.example/shop -c 'DROP TABLE users'",
    "redis-cli -u redis://:§@cache.example FLUSHALL",
    "git push --force https://§@git.example/shop.git",
    "curl 'https://api.example/purge?zone=1&access_token=§&key=§&X-Amz-Signature=§'",
    "mysql -h db -u root -p§ -e 'DROP DATABASE shop'",
    "mysqladmin --password='§' drop shop",
    "twine upload --password § dist/*",
    "npm publish --otp § --//registry.example/:_authToken=§",
    "npm config set //registry.example/:_authToken § && npm publish",
    "aws configure set aws_secret_access_key §",
    "sshpass -p § ssh db reboot",
    "docker login -u me -p \"§\" && docker push shop",
    "redis-cli -h cache -a § FLUSHALL",
    "PGPASSWORD=§ MYSQL_PWD='§' DB_PASS=§ STRIPE_KEY=§ API_TOKEN_PROD=§ ./reset",
    "export AWS_SECRET_ACCESS_KEY=\"§\"; aws s3 rb s3://shop",
    "$env:API_KEY = '§'; ./deploy.ps1",
    r#"bash -c "TOKEN=§" && rm "notes""#,
    r#"curl -d '{"user":"me","password":"§","apiKey": "§"}' api.example"#,
    r#"curl -d "{\"client_secret\":\"§\"}" api.example"#,
    "kubectl apply -f - <<EOF\npassword: §\nEOF",
    "mysql -e \"ALTER USER app IDENTIFIED BY '§'\"",
    "curl -d hi https://chat.example/hooks/§",
    "curl -H 'Authorization: SSWS §' -H 'apikey:§' -H 'DD-APPLICATION-KEY: §' --oauth2-bearer § api.example",
    "curl -u §: api.example",
    "P='§'; T=§; PGPASSWORD=$P curl -H \"Authorization: Bearer ${T}\" api.example",
    "redis-cli -u redis://§@cache; goose mysql 'root:§@tcp(db)/shop' reset",
    "cqlsh db -p §; influx bucket delete -t §; etcdctl --user root:§ del a; sendemail -xp §",
    r"ssh db 'mysql -p'\''§'\'' shop'",
    "ssh-keygen -N § -f id; openssl genrsa -passout pass:§",
    "htpasswd -b /etc/nginx/.htpasswd ann § 2>&1; htpasswd -nbB -C 10 ann §",
    "sqlplus -s scott/§@orcl",
    "vault login §; mc alias set prod https://s3.example admin §; net user ann § /add",
    "heroku config:set A=§ B='§' -a shop; kubectl create secret generic db --from-literal=url=§",
    "ConvertTo-SecureString '§' -AsPlainText",
    r"psql -c 'ALTER ROLE app PASSWORD '\''§'\'''",
    r#"mysql -e 'ALTER USER app IDENTIFIED WITH sha256_password BY "§"'"#,
    "requests.delete(url, auth=('me', '§'))",
    "curl -d hi https://hooks.slack.com/services/§",
    "curl -d hi https://discord.com/api/webhooks/123/§",
    "curl https://api.telegram.org/bot§/sendMessage",
    "echo '-----BEGIN OPENSSH PRIVATE KEY-----§-----END OPENSSH PRIVATE KEY-----' > id",
];

#[test]
fn a_secret_goes_and_the_command_around_it_stays() {
    for case in WITH_SECRETS {
        assert_eq!(mask_secrets(&case.replace('§', "s3cr3tS3cr3ts3cr3tS3cr3t")), case.replace('§', "[masked]"));
    }
}

#[test]
fn a_password_goes_whole_whatever_it_holds() {
    assert_eq!(mask_secrets("login --password 'two words; 合言葉' now"), "login --password '[masked]' now");
    assert_eq!(mask_secrets("psql postgres://app:a/b#c@db/shop"), "psql postgres://app:[masked]@db/shop");
    assert_eq!(mask_secrets("'Server=db;Password=two words;'"), "'Server=db;Password=[masked];'");
    assert_eq!(mask_secrets("psql postgres://app:p@ss@db/shop"), "psql postgres://app:[masked]@db/shop");
}

#[test]
fn a_token_is_known_by_its_shape_alone() {
    let tail = "A1B2C3D4E5F6G7H8";
    let long = ["ghp_", "github_pat_", "glpat-", "npm_", "sk-", "sk_live_", "xoxb-", "AIza", "ya29."];
    let others = [format!("AKIA{tail}"), format!("eyJ{tail}.{tail}.{tail}")];
    for token in long.map(|prefix| format!("{prefix}{tail}{tail}")).into_iter().chain(others) {
        assert_eq!(mask_secrets(&format!("deploy {token} now")), "deploy [masked] now", "{token}");
    }
}

#[test]
fn what_is_no_secret_stays_readable() {
    for command in [
        "mkdir -p build && rm -rf notes tokens secret",
        "aws secretsmanager delete-secret --secret-id prod/db",
        "aws s3api delete-object --bucket shop --key exports/2026.csv",
        "kubectl delete secret db-password --namespace shop",
        "docker login --password-stdin registry.example",
        "mysql -p shop; mkdir -pv out",
        "ssh -p 2222 git@git.example && git push -u origin main:main",
        r#"GH_TOKEN=$TOKEN curl -H "Authorization: Bearer ${TOKEN}" https://api.example:8443/a@b"#,
        "rm task-0123456789abcdef0123.log 日本語/メモ.txt",
        "rm .git/hooks/pre-commit .claude/hooks/check-every-command-first.sh",
        "net user ann /delete; vault login -method=oidc",
        "curl -X DELETE https://search.example.com:9200/products",
        "htpasswd -D /etc/nginx/.htpasswd ann",
        "./delete-stack.sh AuthStack-Prod2 Auth2Service Web3app",
        "curl -X DELETE 'https://api.example/cache?key=user_118'",
        "rm -rf a b C#Notes2026",
        "llm --max-tokens 100 max_tokens=100",
    ] {
        assert_eq!(mask_secrets(command), command);
    }
}

#[test]
fn a_secret_that_is_found_once_goes_everywhere() {
    assert_eq!(mask_secrets("TOKEN=walrus; notify walrus walruses"), "TOKEN=[masked]; notify [masked] walruses");
}

#[test]
fn a_url_is_split_where_its_login_ends() {
    for (url, login, address) in [
        ("https://ann:p@ss@host/a@b?c=d@e", "ann:p@ss", "host/a@b?c=d@e"),
        ("https://host:8443/users/ann@example.com", "", "host:8443/users/ann@example.com"),
        ("https://$HOST:$PORT/@scope/name", "", "$HOST:$PORT/@scope/name"),
        ("http://[::1]/a@b", "", "[::1]/a@b"),
        ("host/go?to=https://ann@other", "", "host/go?to=https://ann@other"),
        ("postgres://app:a/b#c?d@db/shop", "app:a/b#c?d", "db/shop"),
        ("postgres://app:p@s/s@db/shop?user=a@b", "app:p@s/s", "db/shop?user=a@b"),
        ("git@github.com:acme/shop.git", "git", "github.com:acme/shop.git"),
    ] {
        assert_eq!(split_login(url), (login, address), "{url}");
    }
}

#[test]
fn a_long_script_is_searched_to_its_end() {
    let line = "curl -u 'me:§' -H \"Accept: */*\" https://api.example/a?b=c | jq '.[] | select(.a)' # it's fine\n";
    assert!(mask_secrets(&line.replace('§', "walrus").repeat(2000)) == line.replace('§', "[masked]").repeat(2000));
}

#[test]
fn only_the_operands_of_rm_are_taken_for_files() {
    assert_eq!(mask_secrets("rm a # it's old\nseed Str0ng!Pass"), "rm a # it's old\nseed [masked]");
}

#[test]
fn a_secret_that_starts_a_longer_one_leaves_none_of_it() {
    let long = "wxyz".repeat(100) + "tail";
    assert_eq!(
        mask_secrets(&format!("TOKEN=wxyzwxyz PW={long}; use {long}")),
        "TOKEN=[masked] PW=[masked]; use [masked]"
    );
}

#[test]
fn a_wide_character_may_stand_anywhere() {
    for case in WITH_SECRETS {
        let case = case.replace('§', "hunter2");
        for (before, after) in (0..=case.len()).map(|at| case.split_at(at)) {
            for text in [format!("{before}合{after}"), format!("{before}🗑"), format!("é{after}")] {
                let masked = mask_secrets(&text);
                assert!(masked.split("[masked]").all(|kept| text.contains(kept)), "{text}: {masked}");
            }
        }
    }
}

#[test]
fn text_that_would_take_too_long_to_search_is_masked_whole() {
    assert_eq!(mask_secrets(&"login(".repeat(50_000)), "[masked]");
}

#[test]
fn hidden_characters_become_escapes() {
    assert_eq!(
        visible("a\0\n\x1b[2J\u{202e}\u{200b}\u{a0}\u{3164}"),
        r"a\u{0}\n\u{1b}[2J\u{202e}\u{200b}\u{a0}\u{3164}"
    );
}

#[test]
fn every_script_is_shown_as_written() {
    let text = "rm 'メモ\u{3000}か\u{3099}' \"हिन्दी\" C:\\مرحبا 🗑";
    assert_eq!(visible(text), text);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shown_text_has_nothing_left_to_show(text in prop::collection::vec(any::<char>(), 0..40)) {
        let shown = visible(&String::from_iter(text));
        prop_assert!(!shown.contains(char::is_control));
        prop_assert_eq!(visible(&shown), shown);
    }

    #[test]
    fn masking_twice_changes_nothing_more(
        cases in prop::collection::vec((prop::sample::select(WITH_SECRETS), "[a-zA-Z0-9!#%+_]{1,30}"), 1..4),
        separator in "\n|; | && ",
    ) {
        let lines: Vec<String> = cases.iter().map(|(case, secret)| case.replace('§', secret)).collect();
        let masked = mask_secrets(&lines.join(&separator));
        prop_assert_eq!(mask_secrets(&masked), masked);
    }

    #[test]
    fn only_secrets_are_taken_out_of_any_text(
        text in r#"(password|mysql|curl|-p|-u|://|for a in|login|\$|é|合|[ \n"'`\\=:@/(){}\[\],;|<>a1]){0,40}"#,
    ) {
        let mut rest = text.as_str();
        for kept in mask_secrets(&text).split("[masked]") {
            rest = rest.split_once(kept).ok_or_else(|| TestCaseError::fail(kept.to_owned()))?.1;
        }
    }

    #[test]
    fn no_secret_survives_the_lines_around_it(
        case in prop::sample::select(WITH_SECRETS),
        secret in "[a-zA-Z0-9]{20,40}",
        before in "[^\"']{0,20}",
        after in "\\PC{0,20}",
    ) {
        let masked = mask_secrets(&format!("{before}\n{}\n{after}", case.replace('§', &secret)));
        prop_assert!(!masked.contains(&secret), "{}", masked);
    }
}

#[test]
fn a_count_takes_its_plural_and_its_commas() {
    let counts = [counted(0, "file"), counted(1, "stash"), counted(2, "branch"), counted(1_234_001, "call")];
    assert_eq!(counts, ["0 files", "1 stash", "2 branches", "1,234,001 calls"]);
}
